package diff

import (
	"encoding/xml"
	"io"

	"example.org/repro/pipeline/tabletext"
	"example.org/repro/results/claim"
)

type junitSuites struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testcase"`
	Output   string      `xml:"system-out"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitFailure `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

// WriteJUnit writes one test case per table, which fails if the table differs.
func (r *Report) WriteJUnit(w io.Writer) error {
	causes := r.CauseLines()
	suite := junitSuite{
		Name: tabletext.Printable(r.Old + " → " + r.New), Tests: len(r.Tables), Failures: r.count(Different),
		Output: printableLines(append([]string{r.Headline()}, causes...)),
	}
	for _, t := range r.Tables {
		c := junitCase{Name: tabletext.Printable(t.Name), Class: "repro.tables"}
		lines := t.lines(fullDetail)
		if t.Name == claim.Claims.Name() {
			lines = append(r.claimLines(), lines...)
		}
		if t.Outcome == Different {
			// CI pages show a failure by itself, so each one repeats the cause.
			if causes != nil {
				lines = append(append(lines, "", "Cause"), indent(causes)...)
			}
			c.Failure = &junitFailure{tabletext.Printable(lines[0]), printableLines(lines)}
		} else {
			c.Output = printableLines(lines)
		}
		suite.Cases = append(suite.Cases, c)
	}
	document, err := xml.MarshalIndent(junitSuites{Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(document)+"\n")
	return err
}
