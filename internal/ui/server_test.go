package ui

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"fairlead.dev/fairlead/internal/insight/answer"
)

type empty struct{}

func (empty) Version() uint64 { return 0 }
func (empty) Read() View      { return View{} }
func (empty) Explain(context.Context, answer.Subject) (answer.Answer, error) {
	return answer.Answer{}, nil
}

func TestOnlyItsOwnPageIsAnswered(t *testing.T) {
	server, err := Listen(empty{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = server.Serve(t.Context()) }() // the requests would fail
	home := server.URL()
	if !strings.HasPrefix(home, "http://127.0.0.1:") {
		t.Fatalf("it listens at %s", home)
	}
	send := func(method, address string, header ...string) (int, http.Header) {
		request, err := http.NewRequest(method, address, nil)
		if err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(header); i += 2 {
			request.Header.Set(header[i], header[i+1])
		}
		request.Host = request.Header.Get("Host")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = response.Body.Close() }()
		return response.StatusCode, response.Header
	}
	data := home + "api/summary"
	_, first := send(http.MethodGet, data)
	for _, c := range []struct {
		want            int
		method, address string
		header          []string
	}{
		{200, "GET", home, nil},
		{200, "GET", strings.TrimSuffix(home, "/"), nil},
		{200, "GET", home, []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}},
		{200, "GET", data, []string{"Host", "localhost:9", "Sec-Fetch-Site", "same-origin"}},
		{200, "GET", home + "api/waiting?offset=-5", nil},
		{200, "GET", home + "api/waiting?offset=9223372036854775807", nil},
		{200, "GET", home + "api/map?resource=none&grouping=none", nil},
		{304, "GET", data, []string{"If-None-Match", first.Get("ETag")}},
		{403, "GET", strings.Replace(data, server.secret+"/", "", 1), nil},
		{403, "GET", strings.Replace(data, server.secret, server.secret[1:], 1), nil},
		{403, "GET", data, []string{"Host", "rebound.example:80"}},
		{403, "GET", data, []string{"Origin", "http://other.example"}},
		{403, "GET", data, []string{"Sec-Fetch-Site", "same-site"}},
		{403, "GET", home, []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "iframe"}},
		{405, "POST", data, nil},
		{405, "DELETE", home, nil},
	} {
		if got, header := send(c.method, c.address, c.header...); got != c.want || !strings.Contains(header.Get("Content-Security-Policy"), "frame-ancestors 'none'") {
			t.Errorf("%s %s %q: got %d, want %d, with %v", c.method, c.address, c.header, got, c.want, header)
		}
	}
}
