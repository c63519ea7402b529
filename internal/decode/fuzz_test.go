package decode

import (
	"encoding/json"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
)

// FuzzQuantities demands that no spelling of a huge quantity reaches the parser, which would take minutes.
func FuzzQuantities(f *testing.F) {
	for _, seed := range []string{
		`"100m"`, `1.5`, `"1e3"`, `"1Ei"`, `"1e-999"`, `1e999`, `"e201"`, " \n1E+0999\t", "\"\u00a01e-999\u2003\"", `"1` + strings.Repeat("0", 500) + `"`,
	} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, value string, listed bool) {
		var holder struct {
			One  resource.Quantity   `json:"one"`
			Many []resource.Quantity `json:"many"`
		}
		raw := `{"one":` + value + `}`
		if listed {
			raw = `{"many":[` + value + `]}`
		}
		if !json.Valid([]byte(value)) || JSON([]byte(raw), &holder) != nil {
			return
		}
		for _, q := range append(holder.Many, holder.One) {
			if d := q.AsDec(); d.Scale() < -2*maxDigits || d.UnscaledBig().BitLen() > 12*maxDigits || strings.Contains(value, "e-999") {
				t.Fatalf("%s was read", raw)
			}
		}
	})
}
