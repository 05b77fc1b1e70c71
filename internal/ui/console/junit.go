package console

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"pzl/internal/scratch"
	"pzl/internal/text/safetext"
)

// junitResult is the name of the element that a test has for it.
type junitResult string

const (
	junitPassed  junitResult = ""
	junitFailure junitResult = "failure"
	junitError   junitResult = "error"
	junitSkipped junitResult = "skipped"
)

type junitTest struct {
	name             string
	time             time.Duration
	result           junitResult
	message, details string
}

type junitCounts struct {
	tests, failures, errors, skipped int64
	time                             time.Duration
}

func (c *junitCounts) add(test junitTest) {
	c.tests++
	c.time += test.time
	switch test.result {
	case junitFailure:
		c.failures++
	case junitError:
		c.errors++
	case junitSkipped:
		c.skipped++
	}
}

func (c *junitCounts) attributes() string {
	return fmt.Sprintf(`tests="%d" failures="%d" errors="%d" skipped="%d" time="%.3f"`, c.tests, c.failures, c.errors, c.skipped, c.time.Seconds())
}

type junitSuite struct {
	junitCounts
	name, class string
	bytes       int64 // of its tests in the spool
}

// junitReport writes JUnit's XML. A suite's counts come before its tests, so the tests wait in a file.
type junitReport struct {
	junitCounts
	suites []*junitSuite
	file   *os.File
	spool  *bufio.Writer
}

func newJUnitReport() (*junitReport, error) {
	file, err := scratch.File("junit")
	if err != nil {
		return nil, err
	}
	return &junitReport{file: file, spool: bufio.NewWriterSize(file, 64<<10)}, nil
}

func (r *junitReport) close() {
	// The file has been read, or the report has failed.
	_ = r.file.Close()
	_ = os.Remove(r.file.Name())
}

func (r *junitReport) startSuite(name, class string) {
	r.suites = append(r.suites, &junitSuite{name: xmlLine(name), class: xmlLine(class)})
}

// addTest adds to the latest suite.
func (r *junitReport) addTest(test junitTest) error {
	suite := r.suites[len(r.suites)-1]
	r.add(test)
	suite.add(test)
	end := "/>"
	switch {
	case test.result != junitPassed:
		// Some readers show only the message, and some only the text.
		text := strings.TrimSpace(test.message + "\n" + test.details)
		end = fmt.Sprintf(`><%s message="%s">%s</%[1]s></testcase>`, test.result, xmlLine(test.message), xmlBlock(text))
	case test.details != "":
		end = "><system-out>" + xmlBlock(test.message+"\n"+test.details) + "</system-out></testcase>"
	}
	n, err := fmt.Fprintf(r.spool, `    <testcase classname="%s" name="%s" time="%.3f"%s`+"\n", suite.class, xmlLine(test.name), test.time.Seconds(), end)
	suite.bytes += int64(n)
	return err
}

func (r *junitReport) writeTo(w io.Writer) error {
	if err := r.spool.Flush(); err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 64<<10)
	fmt.Fprintf(out, "%s<testsuites name=\"pzl compare\" %s>\n", xml.Header, r.attributes())
	var offset int64
	for _, suite := range r.suites {
		fmt.Fprintf(out, "  <testsuite name=\"%s\" %s>\n", suite.name, suite.attributes())
		if _, err := io.Copy(out, io.NewSectionReader(r.file, offset, suite.bytes)); err != nil {
			return err
		}
		offset += suite.bytes
		fmt.Fprintln(out, "  </testsuite>")
	}
	fmt.Fprintln(out, "</testsuites>")
	return out.Flush()
}

// xmlEscaper also spells out the two characters that XML forbids and safetext lets through.
var xmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\ufffe", `\ufffe`, "\uffff", `\uffff`)

func xmlLine(text string) string  { return xmlEscaper.Replace(safetext.Line(text)) }
func xmlBlock(text string) string { return xmlEscaper.Replace(safetext.Block(text)) }
