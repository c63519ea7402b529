package lifecycle

import (
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

// maxIndex is far above what admission allows. It bounds the cost of a status
// that someone else has edited.
const maxIndex = 1 << 20

// parseIndexes reads ranges such as "0-3,7", and skips those it cannot.
func parseIndexes(text string) sets.Set[int] {
	indexes := sets.New[int]()
	for span := range strings.SplitSeq(text, ",") {
		from, to, ranged := strings.Cut(span, "-")
		if !ranged {
			to = from
		}
		first, errFirst := strconv.Atoi(from)
		last, errLast := strconv.Atoi(to)
		for i := first; errFirst == nil && errLast == nil && i <= min(last, maxIndex); i++ {
			indexes.Insert(i)
		}
	}
	return indexes
}

func formatIndexes(indexes sets.Set[int]) string {
	var spans []string
	for sorted := sets.List(indexes); len(sorted) > 0; {
		n := 1
		for n < len(sorted) && sorted[n] == sorted[0]+n {
			n++
		}
		span := strconv.Itoa(sorted[0])
		if n > 1 {
			span += "-" + strconv.Itoa(sorted[n-1])
		}
		spans, sorted = append(spans, span), sorted[n:]
	}
	return strings.Join(spans, ",")
}
