package claims

import (
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"example.org/repro/results/claimrows"
	"example.org/repro/stages/internal/sample"
	"example.org/repro/stages/n400/n400rows"
)

// quantity is something that is measured for a claim.
type quantity struct {
	name, unit string
	headline   bool // its first group sums up the claim
}

// evidence collects one claim's numbers over the seeds, in the order in which they first come.
type evidence struct {
	series []series
}

type series struct {
	quantity
	group   string
	network n400rows.Network
	values  sample.Sample
}

func (e *evidence) add(q quantity, group string, network n400rows.Network, value float64) {
	i := slices.IndexFunc(e.series, func(s series) bool { return s.quantity == q && s.group == group && s.network == network })
	if i < 0 {
		i, e.series = len(e.series), append(e.series, series{quantity: q, group: group, network: network})
	}
	e.series[i].values.Add(value)
}

func (e *evidence) rows(claim string) []claimrows.Figure {
	headline := slices.IndexFunc(e.series, func(s series) bool { return s.headline })
	rows := make([]claimrows.Figure, len(e.series))
	for i, s := range e.series {
		mean, margin := s.values.Mean, margin(s.values)
		rows[i] = claimrows.Figure{
			Claim: claim, Quantity: s.name, Group: s.group, Network: string(s.network), Unit: s.unit,
			Mean: sixDigits(mean), Low: sixDigits(mean - margin), High: sixDigits(mean + margin), N: int32(s.values.N),
			Headline: s.headline && s.group == e.series[headline].group,
		}
	}
	return rows
}

// margin is half the width of the mean's 95% interval.
func margin(s sample.Sample) float64 {
	if s.N < 2 {
		return 0
	}
	// The library's last bits depend on the CPU.
	t := sixDigits(distuv.StudentsT{Sigma: 1, Nu: float64(s.N - 1)}.Quantile(.975))
	return float64(t * s.StandardError())
}

func sixDigits(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 5, 64), 64)
	return rounded
}

// percent is 0 where the whole is.
func percent(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * part / whole
}
