package kit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"
)

// Format is the value of -o. The zero value means text for people.
type Format string

// OutputFlag adds -o to cmd.
func OutputFlag(cmd *cobra.Command) *Format {
	format := new(Format)
	cmd.Flags().VarP(format, "output", "o", "print data as json or yaml")
	return format
}

// Set implements pflag.Value.
func (f *Format) Set(value string) error {
	if value != "json" && value != "yaml" {
		return errors.New("must be json or yaml")
	}
	*f = Format(value)
	return nil
}

// String implements pflag.Value.
func (f *Format) String() string { return string(*f) }

// Type implements pflag.Value.
func (*Format) Type() string { return "format" }

// Print writes data in the format, or calls text if none was chosen.
func Print[T any](w io.Writer, format Format, data T, text func() error) error {
	switch format {
	case "json":
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(data)
	case "yaml":
		encoded, err := yaml.Marshal(data)
		if err == nil {
			_, err = w.Write(encoded)
		}
		return err
	default:
		return text()
	}
}

// Table writes rows in aligned columns, each cell made Plain.
func Table(w io.Writer, rows [][]string) error {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Plain(cell)
		}
		if _, err := fmt.Fprintln(table, strings.Join(cells, "\t")); err != nil {
			return err
		}
	}
	return table.Flush()
}

// Plain spells out the characters of text that a terminal would act on.
func Plain(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}
