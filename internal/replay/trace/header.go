package trace

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// maxTitle is how many lines may stand above the header, and maxHeader how long that may be.
const (
	maxTitle  = 100
	maxHeader = 64 << 10
)

// header is the line that names the columns.
type header struct {
	line      int
	separator rune
	names     []string
	position  []int // of each of columns, or -1
	found     int
}

// fold makes "Submit Time" and "submit_time" the same name.
func fold(name string) string {
	return strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(strings.TrimSpace(name)))
}

// wantedNames returns what each of columns is called in the file.
func wantedNames(renamed map[string]string) ([]string, error) {
	ours := Columns()
	wanted := slices.Clone(ours)
	for _, name := range slices.Sorted(maps.Keys(renamed)) {
		i := slices.Index(ours, fold(name))
		if i < 0 {
			return nil, fmt.Errorf("--columns: %q is none of %s", name, strings.Join(ours, ", "))
		}
		wanted[i] = fold(renamed[name])
	}
	return wanted, nil
}

// findHeader returns the first line that names all that is needed, and the text below it.
func findHeader(text string, renamed map[string]string) (*header, string, error) {
	wanted, err := wantedNames(renamed)
	if err != nil {
		return nil, "", err
	}
	var likeliest *header
	for number := 1; text != "" && number <= maxTitle+1; number++ {
		var line string
		if line, text, _ = strings.Cut(text, "\n"); len(line) > maxHeader {
			return nil, "", fmt.Errorf("line %d is longer than %d KiB", number, maxHeader>>10)
		}
		for _, separator := range ",;\t" {
			names, err := records(line, separator).Read()
			if err != nil || blank(names) {
				continue // a title may be any text
			}
			h := newHeader(number, separator, names, wanted)
			if len(h.lacks(wanted)) == 0 {
				return h, text, h.checkUnique()
			} else if likeliest == nil || h.found > likeliest.found || h.found == likeliest.found && len(h.names) > len(likeliest.names) {
				likeliest = h
			}
		}
	}
	if likeliest == nil {
		return nil, "", errors.New("it has no header line")
	}
	lacks := likeliest.lacks(wanted)
	return nil, "", fmt.Errorf("line %d: no column is called %s; it has %.300q. Map other names with --columns OURS=YOURS, as in --columns submitted=created_at",
		likeliest.line, strings.Join(lacks, " or "), strings.Join(likeliest.names, ", "))
}

func newHeader(line int, separator rune, names, wanted []string) *header {
	for blank(names[len(names)-1:]) {
		names = names[:len(names)-1]
	}
	h := &header{line: line, separator: separator, names: names}
	folded := make([]string, len(names))
	for i, name := range names {
		names[i], folded[i] = strings.TrimSpace(name), fold(name)
	}
	for _, name := range wanted {
		at := slices.Index(folded, name)
		if h.position = append(h.position, at); at >= 0 {
			h.found++
		}
	}
	return h
}

// lacks lists the missing columns that are required, or that the user has named.
func (h *header) lacks(wanted []string) (names []string) {
	// Without amounts every job would start at once, which would look like a result.
	sized := h.position[slices.Index(Columns(), "cpu")] >= 0
	for i, c := range columns {
		if h.position[i] < 0 && (c.required || wanted[i] != c.name || c.name == "gpus" && !sized) {
			names = append(names, wanted[i])
		}
	}
	return names
}

func (h *header) checkUnique() error {
	for _, at := range h.position {
		if at >= 0 && slices.ContainsFunc(h.names[at+1:], func(other string) bool { return fold(other) == fold(h.names[at]) }) {
			return fmt.Errorf("line %d: two columns are called %s", h.line, h.names[at])
		}
	}
	return nil
}

func (h *header) ignored() (names []string) {
	for i, name := range h.names {
		if name != "" && !slices.Contains(h.position, i) {
			names = append(names, name)
		}
	}
	return names
}
