package script

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"
	kjson "sigs.k8s.io/json"
)

// maxDepth also ends the walk of a table that holds itself.
const maxDepth = 200

// values translates between JSON and the values of one interpreter. It remembers
// what Lua cannot tell apart, so that what a script leaves alone comes back as it was.
type values struct {
	*lua.LState
	// empty is what a table that came from JSON is when it has no members.
	empty map[*lua.LTable]any
	// exact holds the integers that a float rounds.
	exact map[lua.LNumber]int64
}

func newValues(state *lua.LState) *values {
	return &values{state, map[*lua.LTable]any{}, map[lua.LNumber]int64{}}
}

func (v *values) fromJSON(raw []byte) (lua.LValue, error) {
	var value any
	err := kjson.UnmarshalCaseSensitivePreserveInts(raw, &value)
	return v.toLua(value), err
}

func (v *values) toLua(value any) lua.LValue {
	switch typed := value.(type) {
	case bool:
		return lua.LBool(typed)
	case string:
		return lua.LString(typed)
	case float64:
		return lua.LNumber(typed)
	case int64:
		if typed > 1<<53 || typed < -1<<53 {
			v.exact[lua.LNumber(typed)] = typed
		}
		return lua.LNumber(typed)
	case []any:
		table := v.CreateTable(len(typed), 0)
		for i, item := range typed {
			table.RawSetInt(i+1, v.toLua(item))
		}
		v.empty[table] = []any{}
		return table
	case map[string]any:
		table := v.CreateTable(0, len(typed))
		for _, key := range slices.Sorted(maps.Keys(typed)) { // pairs follows this order
			table.RawSetString(key, v.toLua(typed[key]))
		}
		v.empty[table] = map[string]any{}
		return table
	}
	return lua.LNil
}

// stack returns the arguments or results that are on the stack.
func (v *values) stack() ([]json.RawMessage, error) {
	all, size := make([]json.RawMessage, v.GetTop()), 0
	for i := range all {
		value, err := v.fromLua(v.Get(i+1), 0)
		if err != nil {
			return nil, err
		} else if all[i], err = json.Marshal(value); err != nil {
			return nil, err
		} else if size += len(all[i]); size > resultLimit {
			return nil, fmt.Errorf("the values are larger than %d MiB", resultLimit>>20)
		}
	}
	return all, nil
}

func (v *values) fromLua(value lua.LValue, depth int) (any, error) {
	switch typed := value.(type) {
	case *lua.LNilType:
		return nil, nil
	case lua.LBool:
		return bool(typed), nil
	case lua.LString:
		return string(typed), nil
	case lua.LNumber:
		if whole, ok := v.exact[typed]; ok {
			return whole, nil
		}
		return float64(typed), nil
	case *lua.LTable:
		if depth > maxDepth {
			return nil, fmt.Errorf("a table holds itself, or is nested more than %d deep", maxDepth)
		}
		return v.fromTable(typed, depth)
	}
	return nil, fmt.Errorf("a %s cannot be stored", value.Type())
}

func (v *values) fromTable(table *lua.LTable, depth int) (any, error) {
	var items []any
	members := map[string]any{}
	for key, value := table.Next(lua.LNil); key != lua.LNil; key, value = table.Next(key) {
		member, err := v.fromLua(value, depth+1)
		if err != nil {
			return nil, err
		}
		switch name, named := key.(lua.LString); {
		case named && len(items) == 0:
			if member != nil {
				members[string(name)] = member
			}
		case key == lua.LNumber(len(items)+1) && len(members) == 0:
			if member == nil {
				member = map[string]any{}
			}
			items = append(items, member)
		default:
			return nil, errors.New("a table must have either names for keys, or 1, 2, 3 and so on without a gap")
		}
	}
	if len(items) > 0 {
		return items, nil
	} else if len(members) > 0 {
		return members, nil
	}
	return v.empty[table], nil
}

func (v *values) wrap(name string, function Function) lua.LGFunction {
	call := func() (lua.LValue, error) {
		arguments, err := v.stack()
		if err != nil {
			return nil, err
		}
		result, err := function(arguments)
		if err != nil {
			return nil, err
		}
		raw, err := json.Marshal(result)
		if err != nil {
			return nil, err
		}
		return v.fromJSON(raw)
	}
	return func(state *lua.LState) int {
		result, err := call()
		if err != nil {
			state.RaiseError("%s: %s", name, err)
		}
		state.Push(result)
		return 1
	}
}
