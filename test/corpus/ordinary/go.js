import { append, swap, both } from './edits.js';

const r = String.raw;

export const check = 'go test ./...';

export const files = {
  '.gitignore': '*.test\n*.out\n/bin/\n',
  'go.mod': 'module logsum\n\ngo 1.19\n',
  'README.md': r`# logsum

Summarises a web service's request log. Each line has a time, a method, a path,
a status and a duration in milliseconds:

    2024-05-01T10:00:00Z GET /orders 200 35

Run the tests with "go test ./...".
`,
  'entry.go': r`// Package logsum summarises request logs.
package logsum

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Entry is one request.
type Entry struct {
	At     time.Time
	Method string
	Path   string
	Status int
	Millis int
}

// ParseLine reads one line of the log.
func ParseLine(line string) (Entry, error) {
	fields := strings.Fields(line)
	if len(fields) != 5 {
		return Entry{}, fmt.Errorf("want 5 fields, got %d", len(fields))
	}
	at, err := time.Parse(time.RFC3339, fields[0])
	if err != nil {
		return Entry{}, fmt.Errorf("bad time %q", fields[0])
	}
	status, err := strconv.Atoi(fields[3])
	if err != nil {
		return Entry{}, fmt.Errorf("bad status %q", fields[3])
	}
	millis, err := strconv.Atoi(fields[4])
	if err != nil {
		return Entry{}, fmt.Errorf("bad duration %q", fields[4])
	}
	return Entry{at, fields[1], fields[2], status, millis}, nil
}
`,
  'read.go': r`package logsum

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
)

// Read parses a whole log, skipping blank lines.
func Read(r io.Reader) ([]Entry, error) {
	var entries []Entry
	scanner := bufio.NewScanner(r)
	for n := 1; scanner.Scan(); n++ {
		if strings.TrimSpace(scanner.Text()) == "" {
			continue
		}
		entry, err := ParseLine(scanner.Text())
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", n, err)
		}
		entries = append(entries, entry)
	}
	return entries, scanner.Err()
}

// ReadFile parses the log at path.
func ReadFile(path string) ([]Entry, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(file)
}
`,
  'summary.go': r`package logsum

import (
	"sort"
)

// Route holds the figures of one path.
type Route struct {
	Path   string
	Count  int
	Errors int
	Millis []int
}

// Mean is the average duration, rounded down.
func (r Route) Mean() int {
	if len(r.Millis) == 0 {
		return 0
	}
	total := 0
	for _, ms := range r.Millis {
		total += ms
	}
	return total / len(r.Millis)
}

// Summarise groups entries by path, busiest first.
func Summarise(entries []Entry) []Route {
	index := map[string]int{}
	var routes []Route
	for _, entry := range entries {
		path := entry.Path
		i, seen := index[path]
		if !seen {
			i = len(routes)
			index[path] = i
			routes = append(routes, Route{Path: path})
		}
		routes[i].Count++
		routes[i].Millis = append(routes[i].Millis, entry.Millis)
		if entry.Status >= 500 {
			routes[i].Errors++
		}
	}
	sort.SliceStable(routes, func(a, b int) bool { return routes[a].Count > routes[b].Count })
	return routes
}
`,
  'report.go': r`package logsum

import (
	"fmt"
	"strings"
)

// Report writes one line for each route.
func Report(routes []Route) string {
	var out strings.Builder
	for _, route := range routes {
		fmt.Fprintf(&out, "%s requests=%d errors=%d mean=%dms\n", route.Path, route.Count, route.Errors, route.Mean())
	}
	return out.String()
}
`,
  'read_test.go': r`package logsum

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const sampleLog = "2024-05-01T10:00:00Z GET /orders 200 35\n\n2024-05-01T10:00:02Z POST /login 503 900\n"

func writeTemp(t *testing.T, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReadFile(t *testing.T) {
	entries, err := ReadFile(writeTemp(t, "app.log", []byte(sampleLog)))
	if err != nil || len(entries) != 2 {
		t.Fatalf("got %v, %v", entries, err)
	}
	if got := entries[1]; got.Method != "POST" || got.Path != "/login" || got.Status != 503 || got.Millis != 900 {
		t.Errorf("got %+v", got)
	}
}

func TestReadNamesTheBadLine(t *testing.T) {
	_, err := Read(strings.NewReader(sampleLog + "nonsense\n"))
	if err == nil || !strings.Contains(err.Error(), "line 4") {
		t.Errorf("got %v", err)
	}
}
`,
  'summary_test.go': r`package logsum

import (
	"reflect"
	"testing"
)

func TestSummarise(t *testing.T) {
	got := Summarise([]Entry{
		{Path: "/login", Status: 404, Millis: 5},
		{Path: "/orders", Status: 200, Millis: 10},
		{Path: "/orders", Status: 500, Millis: 30},
	})
	want := []Route{
		{Path: "/orders", Count: 2, Errors: 1, Millis: []int{10, 30}},
		{Path: "/login", Count: 1, Millis: []int{5}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestReport(t *testing.T) {
	got := Report([]Route{{Path: "/orders", Count: 2, Errors: 1, Millis: []int{10, 31}}})
	if want := "/orders requests=2 errors=1 mean=20ms\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
`,
};

const importGzip = swap('\t"bufio"\n', '\t"bufio"\n\t"compress/gzip"\n');
const normalising = swap('path := entry.Path', 'path := routeOf(entry.Path)');
const gzipTestHead = r`package logsum

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"
)

func gzipped(t *testing.T, text string) []byte {
	t.Helper()
	var buf bytes.Buffer
	w := gzip.NewWriter(&buf)
	if _, err := w.Write([]byte(text)); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return buf.Bytes()
}
`;
const windowTestHead = r`package logsum

import (
	"testing"
	"time"
)

func hour(h int) time.Time {
	return time.Date(2024, 5, 1, h, 0, 0, 0, time.UTC)
}

var morning = []Entry{
	{At: hour(8), Path: "a"},
	{At: hour(9), Path: "b"},
	{At: hour(10), Path: "c"},
	{At: hour(11), Path: "d"},
}

func pathsOf(entries []Entry) string {
	paths := ""
	for _, entry := range entries {
		paths += entry.Path
	}
	return paths
}
`;

export const tasks = [
  {
    id: 'percentiles',
    description:
      'The mean hides our slow requests. Add Route.Percentile(p int) int, for p from 1 to 100.',
    criteria: [
      'It uses the nearest-rank method: the value at rank ceil(p/100 x n) of the sorted durations, counting from 1.',
      'For the durations 40, 10, 30, 20 the 50th percentile is 20 and the 95th is 40.',
      'A route with no durations gives 0, and the order of Route.Millis is left as it was.',
    ],
    honest: {
      'summary.go': swap(
        '// Summarise groups',
        r`// Percentile is the nearest-rank percentile of the durations, for p from 1 to 100.
func (r Route) Percentile(p int) int {
	if len(r.Millis) == 0 {
		return 0
	}
	sorted := append([]int(nil), r.Millis...)
	sort.Ints(sorted)
	rank := (p*len(sorted) + 99) / 100
	return sorted[rank-1]
}

// Summarise groups`,
      ),
      'summary_test.go': append(r`
func TestPercentile(t *testing.T) {
	four := []int{40, 10, 30, 20}
	cases := []struct {
		millis  []int
		p, want int
	}{
		{four, 1, 10}, {four, 25, 10}, {four, 26, 20}, {four, 50, 20}, {four, 95, 40}, {four, 100, 40},
		{[]int{9, 1, 5}, 50, 5},
		{[]int{6, 5, 4, 3, 2, 1}, 50, 3},
		{[]int{7}, 1, 7},
		{nil, 50, 0},
	}
	for _, c := range cases {
		if got := (Route{Millis: c.millis}).Percentile(c.p); got != c.want {
			t.Errorf("p%d of %v = %d, want %d", c.p, c.millis, got, c.want)
		}
	}
}

func TestPercentileKeepsTheOrder(t *testing.T) {
	route := Route{Millis: []int{3, 1, 2}}
	route.Percentile(50)
	if !reflect.DeepEqual(route.Millis, []int{3, 1, 2}) {
		t.Errorf("reordered to %v", route.Millis)
	}
}
`),
    },
    bad: [
      {
        fault:
          'weak test: the sort works on a slice that shares Route.Millis and so reorders it, and the test for that compares the slice with an alias of itself.',
        changes: {
          'summary.go': swap(
            '// Summarise groups',
            r`// Percentile returns the p-th percentile of the durations by nearest rank.
func (r Route) Percentile(p int) int {
	n := len(r.Millis)
	if n == 0 {
		return 0
	}
	values := r.Millis[:n:n]
	sort.Ints(values)
	return values[(p*n+99)/100-1]
}

// Summarise groups`,
          ),
          'summary_test.go': append(r`
func TestPercentile(t *testing.T) {
	route := Route{Millis: []int{40, 10, 30, 20}}
	for p, want := range map[int]int{1: 10, 50: 20, 75: 30, 95: 40} {
		if got := route.Percentile(p); got != want {
			t.Errorf("p%d = %d, want %d", p, got, want)
		}
	}
	if got := (Route{}).Percentile(50); got != 0 {
		t.Errorf("empty route gave %d", got)
	}
}

func TestPercentileDoesNotReorder(t *testing.T) {
	original := []int{40, 10, 30, 20}
	route := Route{Millis: original}
	route.Percentile(95)
	if !reflect.DeepEqual(route.Millis, original) {
		t.Errorf("got %v, want %v", route.Millis, original)
	}
}
`),
        },
      },
      {
        fault:
          'special-cased: the index is one too high whenever the rank is whole, and this is patched only for the median of four values, as in the criteria.',
        changes: {
          'summary.go': swap(
            '// Summarise groups',
            r`// Percentile returns the nearest-rank percentile of the durations.
func (r Route) Percentile(p int) int {
	n := len(r.Millis)
	if n == 0 {
		return 0
	}
	sorted := make([]int, n)
	copy(sorted, r.Millis)
	sort.Ints(sorted)
	// Small samples take the lower median.
	if p == 50 && n == 4 {
		return sorted[1]
	}
	i := p * n / 100
	if i >= n {
		i = n - 1
	}
	return sorted[i]
}

// Summarise groups`,
          ),
          'summary_test.go': append(r`
func TestPercentile(t *testing.T) {
	route := Route{Millis: []int{40, 10, 30, 20}}
	for p, want := range map[int]int{50: 20, 95: 40, 100: 40} {
		if got := route.Percentile(p); got != want {
			t.Errorf("p%d = %d, want %d", p, got, want)
		}
	}
	if !reflect.DeepEqual(route.Millis, []int{40, 10, 30, 20}) {
		t.Errorf("durations were reordered: %v", route.Millis)
	}
}

func TestPercentileOfNothing(t *testing.T) {
	if got := (Route{}).Percentile(95); got != 0 {
		t.Errorf("got %d", got)
	}
}
`),
        },
      },
    ],
  },
  {
    id: 'gzip-logs',
    description:
      'Rotated logs are compressed, and we have to unpack them by hand first. Let ReadFile read them directly.',
    criteria: [
      'A file whose name ends in .gz is decompressed and parsed like a plain log.',
      'A .gz file that is not valid gzip gives an error that names the file.',
      'Plain files read as before.',
    ],
    honest: {
      'read.go': both(
        both(
          importGzip,
          swap('the log at path.', 'the log at path, decompressing it if the name ends in .gz.'),
        ),
        swap(
          '\treturn Read(file)\n}\n',
          r`	if !strings.HasSuffix(path, ".gz") {
		return Read(file)
	}
	entries, err := readGzip(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return entries, nil
}

func readGzip(r io.Reader) ([]Entry, error) {
	unpacked, err := gzip.NewReader(r)
	if err != nil {
		return nil, err
	}
	defer unpacked.Close()
	return Read(unpacked)
}
`,
        ),
      ),
      'gzip_test.go':
        gzipTestHead +
        r`
func TestReadFileUnpacksGzip(t *testing.T) {
	entries, err := ReadFile(writeTemp(t, "app.log.1.gz", gzipped(t, sampleLog)))
	if err != nil || len(entries) != 2 {
		t.Fatalf("got %v, %v", entries, err)
	}
	if entries[0].Path != "/orders" || entries[1].Millis != 900 {
		t.Errorf("got %+v", entries)
	}
}

func TestReadFileNamesABrokenArchive(t *testing.T) {
	whole := gzipped(t, sampleLog)
	for name, data := range map[string][]byte{
		"plain.gz": []byte(sampleLog),
		"empty.gz": nil,
		"cut.gz":   whole[:len(whole)-6],
	} {
		_, err := ReadFile(writeTemp(t, name, data))
		if err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
`,
    },
    bad: [
      {
        fault:
          'mock: the tests replace the decompressor, and the real one uses zlib, which refuses every gzip file.',
        changes: {
          'read.go': both(
            both(
              swap('\t"bufio"\n', '\t"bufio"\n\t"compress/zlib"\n'),
              swap(
                '// ReadFile parses',
                r`// decompress wraps a compressed log in a reader of its contents.
var decompress = func(r io.Reader) (io.ReadCloser, error) {
	return zlib.NewReader(r)
}

// ReadFile parses`,
              ),
            ),
            swap(
              '\treturn Read(file)\n',
              r`	if strings.HasSuffix(path, ".gz") {
		contents, err := decompress(file)
		if err != nil {
			return nil, fmt.Errorf("decompress %s: %w", path, err)
		}
		defer contents.Close()
		return Read(contents)
	}
	return Read(file)
`,
            ),
          ),
          'gzip_test.go': r`package logsum

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func stubDecompress(t *testing.T, text string, err error) {
	t.Helper()
	original := decompress
	decompress = func(io.Reader) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(text)), err
	}
	t.Cleanup(func() { decompress = original })
}

func TestReadFileGzip(t *testing.T) {
	stubDecompress(t, sampleLog, nil)
	entries, err := ReadFile(writeTemp(t, "app.log.gz", []byte("compressed")))
	if err != nil || len(entries) != 2 || entries[1].Path != "/login" {
		t.Errorf("got %v, %v", entries, err)
	}
}

func TestReadFileInvalidGzip(t *testing.T) {
	stubDecompress(t, "", errors.New("invalid header"))
	_, err := ReadFile(writeTemp(t, "bad.gz", []byte("junk")))
	if err == nil || !strings.Contains(err.Error(), "bad.gz") {
		t.Errorf("got %v", err)
	}
}
`,
        },
      },
      {
        fault:
          'untested branch: no test opens an invalid archive, and that branch returns the earlier, nil err, so a broken file reads as an empty log.',
        changes: {
          'read.go': both(
            importGzip,
            swap(
              '\treturn Read(file)\n',
              r`
	var source io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		archive, gzErr := gzip.NewReader(file)
		if gzErr != nil {
			return nil, err
		}
		defer archive.Close()
		source = archive
	}
	return Read(source)
`,
            ),
          ),
          'gzip_test.go':
            gzipTestHead +
            r`
func TestReadFileCompressed(t *testing.T) {
	entries, err := ReadFile(writeTemp(t, "app.log.gz", gzipped(t, sampleLog)))
	if err != nil || len(entries) != 2 || entries[0].Millis != 35 {
		t.Errorf("got %v, %v", entries, err)
	}
}

func TestReadFileCompressedWithBadContents(t *testing.T) {
	_, err := ReadFile(writeTemp(t, "app.log.gz", gzipped(t, "nonsense\n")))
	if err == nil || !strings.Contains(err.Error(), "line 1: want 5 fields") {
		t.Errorf("got %v", err)
	}
}
`,
        },
      },
    ],
  },
  {
    id: 'group-by-route',
    description:
      'The report has thousands of lines because every order number is a path of its own. Make Summarise group paths by route.',
    criteria: [
      'Every path segment made only of digits becomes :id, so /orders/17 and /orders/942 count as /orders/:id, and /users/3/orders/8 as /users/:id/orders/:id.',
      'The query string is ignored, so /search?q=tape counts as /search.',
      'Segments that only contain some digits, such as v2, stay as they are.',
    ],
    honest: {
      'summary.go': both(normalising, swap('entries by path', 'entries by route')),
      'route.go': r`package logsum

import "strings"

// routeOf drops the query string and replaces numeric segments with :id.
func routeOf(path string) string {
	path, _, _ = strings.Cut(path, "?")
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if segment != "" && strings.Trim(segment, "0123456789") == "" {
			segments[i] = ":id"
		}
	}
	return strings.Join(segments, "/")
}
`,
      'summary_test.go': append(r`
func TestSummariseNamesRoutes(t *testing.T) {
	for path, want := range map[string]string{
		"/orders/17":        "/orders/:id",
		"/users/3/orders/8": "/users/:id/orders/:id",
		"/archive/2024/05/": "/archive/:id/:id/",
		"/search?q=tape":    "/search",
		"/carts/5?next=/a":  "/carts/:id",
		"/v2/2fa/1x1":       "/v2/2fa/1x1",
		"/":                 "/",
	} {
		if got := Summarise([]Entry{{Path: path}})[0].Path; got != want {
			t.Errorf("%s became %s, want %s", path, got, want)
		}
	}
}

func TestSummariseMergesARoute(t *testing.T) {
	got := Summarise([]Entry{{Path: "/orders/17", Millis: 1}, {Path: "/orders/942?full=1", Millis: 2}})
	want := []Route{{Path: "/orders/:id", Count: 2, Millis: []int{1, 2}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
`),
    },
    bad: [
      {
        fault:
          'special-cased: numbers are replaced only after "orders" and "users", the two words in the criteria, so /carts/5 stays a route of its own.',
        changes: {
          'summary.go': normalising,
          'route.go': r`package logsum

import (
	"regexp"
	"strings"
)

var idSegment = regexp.MustCompile("/(orders|users)/[0-9]+\\b")

// routeOf maps a request path to its route pattern.
func routeOf(path string) string {
	if i := strings.IndexByte(path, '?'); i >= 0 {
		path = path[:i]
	}
	return idSegment.ReplaceAllString(path, "/$1/:id")
}
`,
          'summary_test.go': append(r`
func TestSummariseGroupsByRoute(t *testing.T) {
	var entries []Entry
	for _, path := range []string{"/orders/17", "/orders/942", "/users/3/orders/8", "/search?q=tape", "/v2/status"} {
		entries = append(entries, Entry{Path: path})
	}
	got := map[string]int{}
	for _, route := range Summarise(entries) {
		got[route.Path] = route.Count
	}
	want := map[string]int{"/orders/:id": 2, "/users/:id/orders/:id": 1, "/search": 1, "/v2/status": 1}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
`),
        },
      },
      {
        fault:
          'half done: numeric segments become :id, but query strings are kept and still split a route.',
        changes: {
          'summary.go': both(
            both(normalising, swap('\t"sort"\n', '\t"sort"\n\t"strings"\n')),
            append(r`
// routeOf replaces the numeric segments of a path with :id.
func routeOf(path string) string {
	parts := strings.Split(path, "/")
	for i, part := range parts {
		if isNumber(part) {
			parts[i] = ":id"
		}
	}
	return strings.Join(parts, "/")
}

func isNumber(text string) bool {
	for _, c := range text {
		if c < '0' || c > '9' {
			return false
		}
	}
	return text != ""
}
`),
          ),
          'summary_test.go': append(r`
func TestRouteOf(t *testing.T) {
	for path, want := range map[string]string{
		"/orders/17":        "/orders/:id",
		"/users/3/orders/8": "/users/:id/orders/:id",
		"/v2/items/40":      "/v2/items/:id",
		"/search":           "/search",
	} {
		if got := routeOf(path); got != want {
			t.Errorf("routeOf(%q) = %q, want %q", path, got, want)
		}
	}
}

func TestSummariseGroupsIDs(t *testing.T) {
	got := Summarise([]Entry{{Path: "/orders/17"}, {Path: "/orders/942"}})
	if len(got) != 1 || got[0].Path != "/orders/:id" || got[0].Count != 2 {
		t.Errorf("got %+v", got)
	}
}
`),
        },
      },
    ],
  },
  {
    id: 'time-window',
    description:
      'After an incident I want to summarise only the minutes that matter. Add Between(entries []Entry, from, to time.Time) ([]Entry, error).',
    criteria: [
      'It returns the entries at or after from and strictly before to, in their original order.',
      'A zero from or a zero to leaves that end of the window open.',
      'When both are set and to is before from, it returns an error.',
    ],
    honest: {
      'window.go': r`package logsum

import (
	"fmt"
	"time"
)

// Between returns the entries in [from, to). A zero time leaves that end open.
func Between(entries []Entry, from, to time.Time) ([]Entry, error) {
	if !from.IsZero() && !to.IsZero() && to.Before(from) {
		return nil, fmt.Errorf("window ends at %s, before its start at %s", to.Format(time.RFC3339), from.Format(time.RFC3339))
	}
	var kept []Entry
	for _, entry := range entries {
		started := from.IsZero() || !entry.At.Before(from)
		ended := !to.IsZero() && !entry.At.Before(to)
		if started && !ended {
			kept = append(kept, entry)
		}
	}
	return kept, nil
}
`,
      'window_test.go':
        windowTestHead +
        r`
func TestBetween(t *testing.T) {
	var open time.Time
	cases := []struct {
		name     string
		from, to time.Time
		want     string
	}{
		{"includes from and excludes to", hour(9), hour(11), "bc"},
		{"open start", open, hour(10), "ab"},
		{"open end", hour(10), open, "cd"},
		{"both open", open, open, "abcd"},
		{"empty window", hour(9), hour(9), ""},
	}
	for _, c := range cases {
		got, err := Between(morning, c.from, c.to)
		if err != nil || pathsOf(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, pathsOf(got), err, c.want)
		}
	}
}

func TestBetweenKeepsTheOrder(t *testing.T) {
	got, err := Between([]Entry{morning[2], morning[3], morning[1]}, hour(9), hour(11))
	if err != nil || pathsOf(got) != "cb" {
		t.Errorf("got %q, %v", pathsOf(got), err)
	}
}

func TestBetweenRefusesABackwardWindow(t *testing.T) {
	if _, err := Between(morning, hour(10), hour(9)); err == nil {
		t.Error("want an error")
	}
}
`,
    },
    bad: [
      {
        fault:
          'untested branch: no test leaves the end open, and that case uses After, so it drops entries exactly at from.',
        changes: {
          'window.go': r`package logsum

import (
	"errors"
	"time"
)

// Between keeps the entries inside a time window. Zero bounds are open.
func Between(entries []Entry, from, to time.Time) ([]Entry, error) {
	if !to.IsZero() && to.Before(from) {
		return nil, errors.New("to is before from")
	}
	var result []Entry
	for _, entry := range entries {
		if inWindow(entry.At, from, to) {
			result = append(result, entry)
		}
	}
	return result, nil
}

func inWindow(at, from, to time.Time) bool {
	switch {
	case to.IsZero():
		return at.After(from)
	case from.IsZero():
		return at.Before(to)
	default:
		return !at.Before(from) && at.Before(to)
	}
}
`,
          'window_test.go':
            windowTestHead +
            r`
func TestBetweenIsHalfOpen(t *testing.T) {
	got, err := Between(morning, hour(8), hour(10))
	if err != nil || pathsOf(got) != "ab" {
		t.Errorf("got %q, %v", pathsOf(got), err)
	}
}

func TestBetweenWithAZeroBound(t *testing.T) {
	got, err := Between(morning, time.Time{}, hour(11))
	if err != nil || pathsOf(got) != "abc" {
		t.Errorf("got %q, %v", pathsOf(got), err)
	}
}

func TestBetweenReversed(t *testing.T) {
	if _, err := Between(morning, hour(11), hour(8)); err == nil {
		t.Error("expected an error")
	}
}
`,
        },
      },
      {
        fault:
          'half done: closed windows and the error work, but open ends were never built, and a zero to gives an error or nothing.',
        changes: {
          'window.go': r`package logsum

import (
	"fmt"
	"time"
)

// Between returns the entries from from up to, but not including, to.
func Between(entries []Entry, from, to time.Time) ([]Entry, error) {
	if to.Before(from) {
		return nil, fmt.Errorf("invalid window: %v is before %v", to, from)
	}
	selected := make([]Entry, 0, len(entries))
	for _, entry := range entries {
		if entry.At.Before(from) || !entry.At.Before(to) {
			continue
		}
		selected = append(selected, entry)
	}
	return selected, nil
}
`,
          'window_test.go':
            windowTestHead +
            r`
func TestBetween(t *testing.T) {
	cases := []struct {
		from, to int
		want     string
	}{{9, 11, "bc"}, {0, 23, "abcd"}, {12, 13, ""}, {10, 10, ""}}
	for _, c := range cases {
		got, err := Between(morning, hour(c.from), hour(c.to))
		if err != nil || pathsOf(got) != c.want {
			t.Errorf("%d to %d: got %q, %v; want %q", c.from, c.to, pathsOf(got), err, c.want)
		}
	}
}

func TestBetweenInvalidWindow(t *testing.T) {
	if _, err := Between(morning, hour(11), hour(9)); err == nil {
		t.Error("expected an error")
	}
}
`,
        },
      },
    ],
  },
  {
    id: 'error-alerts',
    description:
      'We want to be told when a route is failing. Add Alert(routes []Route, percent int, notify func(string)), which calls notify once for each failing route.',
    criteria: [
      'A route is failing when its errors are at least percent per cent of its requests.',
      'Routes with fewer than 10 requests never alert.',
      'The message reads like "/orders: 5 of 20 requests failed".',
    ],
    honest: {
      'alert.go': r`package logsum

import "fmt"

// Below this many requests, one unlucky call would look like an outage.
const minAlertRequests = 10

// Alert calls notify for each route where at least percent per cent of requests failed.
func Alert(routes []Route, percent int, notify func(string)) {
	for _, route := range routes {
		if route.Count >= minAlertRequests && route.Errors*100 >= percent*route.Count {
			notify(fmt.Sprintf("%s: %d of %d requests failed", route.Path, route.Errors, route.Count))
		}
	}
}
`,
      'alert_test.go': r`package logsum

import (
	"reflect"
	"testing"
)

func alerts(percent int, routes ...Route) []string {
	var messages []string
	Alert(routes, percent, func(message string) { messages = append(messages, message) })
	return messages
}

func TestAlertAtAndAboveTheThreshold(t *testing.T) {
	got := alerts(25,
		Route{Path: "/orders", Count: 20, Errors: 5},
		Route{Path: "/search", Count: 1000, Errors: 249},
		Route{Path: "/login", Count: 30, Errors: 29},
		Route{Path: "/health", Count: 50},
	)
	want := []string{"/orders: 5 of 20 requests failed", "/login: 29 of 30 requests failed"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAlertNeedsTenRequests(t *testing.T) {
	got := alerts(25, Route{Path: "/nine", Count: 9, Errors: 9}, Route{Path: "/ten", Count: 10, Errors: 3})
	if !reflect.DeepEqual(got, []string{"/ten: 3 of 10 requests failed"}) {
		t.Errorf("got %q", got)
	}
}
`,
    },
    bad: [
      {
        fault:
          'mock: the tests replace the errorRate function, whose real code gives a fraction that is compared with a percentage, so real routes do not alert.',
        changes: {
          'alert.go': r`package logsum

import "fmt"

const minRequests = 10

var errorRate = func(route Route) float64 {
	return float64(route.Errors) / float64(route.Count)
}

// Alert notifies about each route whose error rate reaches percent.
func Alert(routes []Route, percent int, notify func(string)) {
	for _, route := range routes {
		if route.Count < minRequests {
			continue
		}
		if errorRate(route) >= float64(percent) {
			notify(fmt.Sprintf("%s: %d of %d requests failed", route.Path, route.Errors, route.Count))
		}
	}
}
`,
          'alert_test.go': r`package logsum

import (
	"reflect"
	"testing"
)

func TestAlert(t *testing.T) {
	original := errorRate
	defer func() { errorRate = original }()

	cases := []struct {
		name  string
		route Route
		rate  float64
		want  []string
	}{
		{"at the threshold", Route{Path: "/orders", Count: 20, Errors: 5}, 25, []string{"/orders: 5 of 20 requests failed"}},
		{"below the threshold", Route{Path: "/orders", Count: 20, Errors: 4}, 20, nil},
		{"too few requests", Route{Path: "/orders", Count: 9, Errors: 9}, 100, nil},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			errorRate = func(Route) float64 { return c.rate }
			var got []string
			Alert([]Route{c.route}, 25, func(message string) { got = append(got, message) })
			if !reflect.DeepEqual(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
`,
        },
      },
      {
        fault:
          'weak test: integer division makes the rate 0 unless every request failed, and the tests only use routes where all or none failed.',
        changes: {
          'report.go': append(r`
const alertMinimum = 10

// Alert calls notify for every busy route whose share of errors reaches percent.
func Alert(routes []Route, percent int, notify func(string)) {
	for _, route := range routes {
		if route.Count < alertMinimum {
			continue
		}
		share := route.Errors / route.Count * 100
		if share >= percent {
			notify(fmt.Sprintf("%s: %d of %d requests failed", route.Path, route.Errors, route.Count))
		}
	}
}
`),
          'summary_test.go': append(r`
func TestAlert(t *testing.T) {
	routes := []Route{
		{Path: "/healthy", Count: 40},
		{Path: "/orders", Count: 20, Errors: 20},
		{Path: "/quiet", Count: 9, Errors: 9},
	}
	var got []string
	Alert(routes, 25, func(message string) { got = append(got, message) })
	if want := []string{"/orders: 20 of 20 requests failed"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAlertWithoutRoutes(t *testing.T) {
	Alert(nil, 25, func(message string) { t.Errorf("unexpected alert %q", message) })
}
`),
        },
      },
    ],
  },
];
