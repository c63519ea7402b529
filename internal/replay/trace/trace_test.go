package trace

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const plain = `name,team,submitted,duration,declared,gpus,cpu
b,Zürich,190,1.5,,16,
a,"nlp, east",100,3600,7200,1,0.5
`

var plainJobs = []Job{
	{Name: "a", Team: "nlp, east", Duration: time.Hour, Declared: 2 * time.Hour, GPUs: 1, MilliCPU: 500},
	{Name: "b", Team: "Zürich", Submitted: 90 * time.Second, Duration: 1500 * time.Millisecond, GPUs: 16},
}

func TestEveryWayToSaveATraceReadsTheSame(t *testing.T) {
	tabs := "name\tteam\tsubmitted\tduration\tdeclared\tgpus\tcpu\r\nb\tZürich\t190\t1.5\t\t16\t\r\na\tnlp, east\t100\t3600\t7200\t1\t500m\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(tabs)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain":              plain,
		"BOM and CRLF":       "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(plain, "\n", "\r"),
		"tabs":               tabs,
		"UTF-16":             wide,
		"titles and blanks":  "Jobs of \"March,,,\n\n,,,,,,\n" + strings.ReplaceAll(plain, "\n", ",,\n,,,,,,\n\n"),
		"spaces":             strings.ReplaceAll(strings.ReplaceAll(plain, ",", ", "), ",  ", ", "),
		"semicolons":         "sep=;\nName;TEAM;Submitted;Duration;Declared;GPUs;CPU\nb;Zürich;190;1,5;;16,0;\na;nlp, east;100;3600;7200;1;0,5",
		"dates and clocks":   "name,team,submitted,duration,declared,gpus,cpu\nb,Zürich,2026-03-31 14:01:30,1.5s,,16,\na,\"nlp, east\",2026-03-31T16:00:00+02:00,01:00:00,0-02:00:00,1,500m\n",
		"seconds since 1970": strings.NewReplacer("190", "1774965690", "100", "1774965600").Replace(plain),
	} {
		got, err := Read(strings.NewReader(text), Options{Unit: time.Second})
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		for i := range got.Jobs {
			got.Jobs[i].Line = 0
		}
		if !reflect.DeepEqual(got.Jobs, plainJobs) {
			t.Errorf("%s: got %+v", name, got.Jobs)
		}
	}
}

func TestOtherColumnNames(t *testing.T) {
	got, err := Read(strings.NewReader("Submit Time,len,gpus,model\n3,2,8,x\n"), Options{
		Unit: time.Minute, Columns: map[string]string{"submitted": "submit_time", "duration": "len", "declared": "LEN"},
	})
	want := &Trace{Jobs: []Job{{Line: 2, Duration: 2 * time.Minute, Declared: 2 * time.Minute, GPUs: 8}}, Ignored: []string{"model"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for columns, want := range map[[2]string]string{{"gpu", "x"}: `"gpu" is none of name, team`, {"team", "owner"}: "line 1: no column is called owner"} {
		_, err := Read(strings.NewReader("submitted,duration,gpus\n1,1,1\n"), Options{Columns: map[string]string{columns[0]: columns[1]}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %s", columns, err, want)
		}
	}
}

func TestErrorsNameTheLineAndCause(t *testing.T) {
	const head = "Title\n\nsubmitted,duration,gpus\n1,1,1\n"
	for text, want := range map[string]string{
		"":                                        "no header",
		"submitted,duration,gpus\n\n":             "no job follows the header in line 1",
		"Title\nwhen;duration;gpus\n1;1;1":        "line 2: no column is called submitted",
		"submitted,duration,num_gpu\n1,1,1":       "line 1: no column is called gpus",
		"submitted,duration,gpus,GPUs\n1,1,1,2":   "line 1: two columns are called gpus",
		head + "2,,1":                             "line 5: duration is empty",
		head + "2,1":                              "line 5: the header has 3 cells, and this line 2",
		head + "2,1,5,1":                          "line 5: the header has 3 cells, and this line 4",
		head + "2,\"1,1\n3,1,1\n":                 `line 5: extraneous or missing "`,
		head + "2,NaN,1":                          `line 5: duration is "NaN", which is not a time`,
		head + "2,-1,1":                           "line 5: duration is \"-1\", which is below zero",
		head + "2,1e99,1":                         "too large",
		head + "2,1,0.5":                          `line 5: gpus is "0.5", which is not a whole number`,
		head + "2,\"1,500\",1":                    "could be a fraction or thousands",
		head + "Total,9,9":                        `line 5: submitted is "Total", which is neither`,
		head + "03/04/2026 10:00,9,9":             "nor a date like",
		head + "2026-03-04 10:00,9,9":             "mixes dates and numbers",
		head + "1774965600,9,9":                   "line 5 is submitted more than ten years after line 4",
		"submitted;duration;gpus\n1;1.500;1":      "line 2: duration is \"1.500\", which could be",
		"team,submitted,duration,cpu\n\xfc,1,1,1": "line 2: team is not UTF-8",
		"submitted,duration,cpu,memory\n1,1,1,64": "add a unit",
		"submitted,duration,cpu\n1,1,1e999999999": "is not a number",
		"submitted,duration,gpus,pods\n1,1,2,4":   "4 pods cannot share 2 GPUs",
	} {
		if _, err := Read(strings.NewReader(text), Options{Unit: time.Second}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
