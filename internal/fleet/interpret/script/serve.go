package script

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
	"k8s.io/utils/lru"
)

// Function is one that scripts can call.
type Function func(arguments []json.RawMessage) (any, error)

// ServeIfAsked returns at once, unless this process was started to run scripts.
// Then it never returns. The scripts can require one module, with these functions.
func ServeIfAsked(module string, functions map[string]Function) {
	if os.Getenv(asked) == "" {
		return
	}
	s := server{module, functions, lru.New(128)}
	err := limitMemory()
	for input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout); err == nil; {
		var r request
		if err = input.Decode(&r); err == nil {
			err = output.Encode(s.answer(r))
		}
	}
	if !errors.Is(err, io.EOF) {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

type server struct {
	module    string
	functions map[string]Function
	compiled  *lru.Cache
}

func (s server) answer(r request) reply {
	done := make(chan struct{})
	defer close(done)
	go watch(cpuUsed()+cpuLimit, done)
	results, err := s.run(r)
	if failure, ok := errors.AsType[*lua.ApiError](err); ok {
		err = errors.New(failure.Object.String()) // without the traceback
	}
	if err != nil {
		return reply{Error: fmt.Sprintf("%.500s", strings.TrimSpace(err.Error()))}
	}
	return reply{Results: results}
}

func watch(until time.Duration, done <-chan struct{}) {
	for tick := time.Tick(cpuLimit / 20); ; {
		select {
		case <-done:
			return
		case <-tick:
			if cpuUsed() > until {
				os.Exit(overtime)
			}
		}
	}
}

func (s server) compile(source string) (*lua.FunctionProto, error) {
	if known, ok := s.compiled.Get(source); ok {
		return known.(*lua.FunctionProto), nil
	}
	chunk, err := parse.Parse(strings.NewReader(source), "script")
	if err != nil {
		return nil, err
	}
	program, err := lua.Compile(chunk, "script")
	if err == nil {
		s.compiled.Add(source, program)
	}
	return program, err
}

func (s server) run(r request) ([]json.RawMessage, error) {
	program, err := s.compile(r.Source)
	if err != nil {
		return nil, err
	}
	v := s.newState()
	defer v.Close()
	if err := v.CallByParam(lua.P{Fn: v.NewFunctionFromProto(program), Protect: true}); err != nil {
		return nil, err
	}
	function := v.GetGlobal(r.Function)
	if function.Type() != lua.LTFunction {
		return nil, fmt.Errorf("the script must define the function %s", r.Function)
	} else if r.Arguments == nil {
		return nil, nil
	}
	arguments := make([]lua.LValue, len(r.Arguments))
	for i, argument := range r.Arguments {
		if arguments[i], err = v.fromJSON(argument); err != nil {
			return nil, err
		}
	}
	if err := v.CallByParam(lua.P{Fn: function, NRet: lua.MultRet, Protect: true}, arguments...); err != nil {
		return nil, err
	}
	return v.stack()
}

var (
	libraries = map[string]lua.LGFunction{
		lua.BaseLibName: lua.OpenBase, lua.TabLibName: lua.OpenTable, lua.StringLibName: lua.OpenString, lua.MathLibName: lua.OpenMath, lua.OsLibName: lua.OpenOs,
	}
	globals = strings.Fields("_G _VERSION assert error ipairs next pairs pcall select tonumber tostring type unpack xpcall table string math os")
)

// newState makes an interpreter that can reach nothing outside itself but the clock.
func (s server) newState() *values {
	v := newValues(lua.NewState(lua.Options{SkipOpenLibs: true, RegistrySize: 256, RegistryMaxSize: 1 << 20, RegistryGrowStep: 1024, MinimizeStackMemory: true}))
	for name, open := range libraries {
		v.Push(v.NewFunction(open))
		v.Push(lua.LString(name))
		v.Call(1, 0)
	}
	keepOnly(v.G.Global, globals...)
	keepOnly(v.GetGlobal(lua.OsLibName).(*lua.LTable), "time", "date")
	v.Register("print", func(*lua.LState) int { return 0 })

	module := v.NewTable()
	for name, function := range s.functions {
		module.RawSetString(name, v.NewFunction(v.wrap(name, function)))
	}
	v.SetGlobal(s.module, module)
	v.Register("require", func(state *lua.LState) int {
		if name := state.CheckString(1); name != s.module {
			state.RaiseError("there is no module %s, only %s", name, s.module)
		}
		state.Push(module)
		return 1
	})
	return v
}

func keepOnly(table *lua.LTable, names ...string) {
	table.ForEach(func(key, _ lua.LValue) {
		if !slices.Contains(names, key.String()) {
			table.RawSet(key, lua.LNil)
		}
	})
}
