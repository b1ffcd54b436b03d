package claims

import (
	"cmp"
	"fmt"
	"slices"

	"example.org/repro/pipeline/stage"
	"example.org/repro/results/claimrows"
	"example.org/repro/stages/artphone/artrows"
)

// artphone is the traced point, and the human pattern's share of each map.
type artphone struct {
	peaks  []artrows.Peak
	scores []artrows.Score
	maps   map[string][]artrows.Share // by what is amplified
}

func readARTphone(env *stage.Env) (artphone, error) {
	peaks, errPeaks := stage.Read(env, artrows.Peaks)
	scores, errScores := stage.Read(env, artrows.Scores)
	shares, errShares := stage.Read(env, artrows.Shares)
	a := artphone{peaks, scores, map[string][]artrows.Share{}}
	for _, share := range shares {
		if share.Pattern == artrows.HumanPattern {
			a.maps[share.Amplified] = append(a.maps[share.Amplified], share)
		}
	}
	return a, cmp.Or(errPeaks, errScores, errShares)
}

func artphoneClaims() []claim[artphone] {
	return []claim[artphone]{{
		"artphone.resonance", "ARTphone resonates with words and nonwords, and recognises a word among its neighbours.",
		"At the traced point all four scores lie between 0.2 and the ceiling β, and each word's peak is above its neighbours'.",
		resonance,
	}, {
		"artphone.reversal", "ARTphone can show the human reversal: high phonotactic probability slows words and speeds nonwords.",
		"The pattern LH covers at least 5% of the plane of inhibition and masking, with m_sub equal to m_lex.",
		reversal,
	}, {
		"artphone.amplification", "The reversal is more common when sublexical differences in probability are amplified.",
		"The share of LH rises at each step of m_sub, and falls when m_lex is amplified instead.",
		amplification,
	}}
}

func resonance(a artphone, e *evidence) claimrows.Verdict {
	if len(a.scores) == 0 {
		return claimrows.NotApplicable
	}
	ok := true
	for _, s := range a.scores {
		e.add(quantity{"score", "", true}, s.Condition, "", float64(s.Score))
		ok = ok && .2 <= s.Score && s.Score <= s.Ceiling
	}
	for _, target := range a.peaks {
		if target.Role != artrows.RoleTarget {
			continue
		}
		var rival float32
		for _, p := range a.peaks {
			if p.Condition == target.Condition && p.Role == artrows.RoleNeighbour {
				rival = max(rival, p.Value)
			}
		}
		e.add(quantity{"peak of the strongest neighbour", "", false}, target.Condition, "", float64(rival))
		ok = ok && target.Value > rival
	}
	return holdsIf(ok)
}

func reversal(a artphone, e *evidence) claimrows.Verdict {
	base := a.maps[artrows.AmplifiedNone]
	if len(base) == 0 {
		return claimrows.NotApplicable
	}
	e.add(quantity{"share of the plane with LH", "%", true}, "", "", float64(100*base[0].Share))
	return holdsIf(base[0].Share >= .05)
}

func amplification(a artphone, e *evidence) claimrows.Verdict {
	series, lexical := slices.Concat(a.maps[artrows.AmplifiedNone], a.maps[artrows.AmplifiedSublexical]), a.maps[artrows.AmplifiedLexical]
	if len(series) < 2 || len(lexical) == 0 {
		return claimrows.NotApplicable
	}
	share, ok := quantity{"share of the plane with LH", "%", false}, lexical[0].Cells < series[0].Cells
	for i, m := range series {
		e.add(share, fmt.Sprint("m_sub ", m.MSub), "", float64(100*m.Share))
		ok = ok && (i == 0 || m.Cells > series[i-1].Cells)
	}
	e.add(share, fmt.Sprint("m_lex ", lexical[0].MLex), "", float64(100*lexical[0].Share))
	e.add(quantity{"percentage points gained by amplifying m_sub", "", true}, "", "", float64(100*(series[len(series)-1].Share-series[0].Share)))
	return holdsIf(ok)
}
