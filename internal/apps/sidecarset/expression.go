package sidecarset

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// maxExpression also bounds the nesting, and the size of the numbers on the way.
const maxExpression = 512

// Exponents are left out of numbers, since 1e999999999 takes minutes to write out.
var tokens = regexp.MustCompile(`(?:\d+\.?\d*|\.\d+)(?:%|[A-Za-z]*)|[A-Za-z]+|\S`)

// evaluate computes, exactly, an expression in one variable.
func evaluate(expression, variable string, value *big.Rat) (*big.Rat, error) {
	if len(expression) > maxExpression {
		return nil, fmt.Errorf("may be at most %d characters long", maxExpression)
	}
	e := &evaluation{rest: tokens.FindAllString(expression, -1), variable: variable, value: value}
	result := e.sum()
	if len(e.rest) > 0 {
		e.fail(fmt.Errorf("unexpected %q", e.rest[0]))
	}
	return result, e.err
}

// evaluation computes as it parses. After an error it has no tokens left, and so unwinds.
type evaluation struct {
	rest     []string
	variable string
	value    *big.Rat
	err      error
}

func (e *evaluation) fail(err error) *big.Rat {
	if e.rest = nil; e.err == nil {
		e.err = err
	}
	return new(big.Rat)
}

func (e *evaluation) takes(token string) bool {
	found := len(e.rest) > 0 && strings.EqualFold(e.rest[0], token)
	if found {
		e.rest = e.rest[1:]
	}
	return found
}

func (e *evaluation) needs(token string) {
	if !e.takes(token) {
		e.fail(fmt.Errorf("%q is missing", token))
	}
}

func (e *evaluation) sum() *big.Rat {
	for total := e.product(); ; {
		switch {
		case e.takes("+"):
			total.Add(total, e.product())
		case e.takes("-"):
			total.Sub(total, e.product())
		default:
			return total
		}
	}
}

func (e *evaluation) product() *big.Rat {
	for total := e.operand(); ; {
		switch {
		case e.takes("*"):
			total.Mul(total, e.operand())
		case e.takes("/"):
			divisor := e.operand()
			if divisor.Sign() == 0 {
				return e.fail(errors.New("divides by zero"))
			}
			total.Quo(total, divisor)
		default:
			return total
		}
	}
}

func (e *evaluation) operand() *big.Rat {
	switch {
	case len(e.rest) == 0:
		return e.fail(errors.New("ends where a value is expected"))
	case e.takes(e.variable):
		return new(big.Rat).Set(e.value)
	case e.takes("-"):
		return new(big.Rat).Neg(e.operand())
	case e.takes("("):
		defer e.needs(")")
		return e.sum()
	case e.takes("max"):
		return e.extreme(1)
	case e.takes("min"):
		return e.extreme(-1)
	}
	token := e.rest[0]
	number, percent := strings.CutSuffix(token, "%")
	quantity, err := resource.ParseQuantity(number)
	if err != nil || !strings.ContainsAny(token, "0123456789") {
		return e.fail(fmt.Errorf("%q is not a quantity, a percentage, min, max or %s", token, e.variable))
	}
	e.rest = e.rest[1:]
	value := exact(quantity)
	if percent {
		value.Quo(value, big.NewRat(100, 1))
	}
	return value
}

func (e *evaluation) extreme(direction int) *big.Rat {
	e.needs("(")
	best := e.sum()
	for e.needs(","); ; {
		if next := e.sum(); next.Cmp(best) == direction {
			best = next
		}
		if !e.takes(",") {
			e.needs(")")
			return best
		}
	}
}

// exact caps what no machine has, since a pod may ask for 1e999999999.
func exact(q resource.Quantity) *big.Rat {
	const most = 1e18
	if q.AsApproximateFloat64() > most {
		return big.NewRat(most, 1)
	}
	value := new(big.Rat)
	if q.Sign() > 0 {
		value.SetString(q.AsDec().String())
	}
	return value
}
