package artrows

import "example.org/repro/pipeline/table"

// HumanPattern is what people show: words of low probability are named faster, and nonwords of high probability.
const HumanPattern = "LH"

// What a map amplifies. A run has one base map, then the sublexical series by rising m_sub, then one lexical
// control. A run of a single map has only the base.
const (
	AmplifiedNone       = "none"       // the base: m_sub = m_lex
	AmplifiedSublexical = "sublexical" // m_sub raised, m_lex as in the base
	AmplifiedLexical    = "lexical"    // m_lex raised, m_sub as in the base
)

// Share is how much of one map shows one pattern. Every map has a row for each of the nine patterns.
type Share struct {
	MSub      float64 `col:"m_sub,key" doc:"Gain of phonemes and biphones in the high-probability conditions."`
	MLex      float64 `col:"m_lex,key" doc:"Gain of words in the high-probability conditions."`
	Pattern   string  `col:"pattern,key" doc:"Which probability wins for words, then for nonwords: H, L or T (a tie). People show LH."`
	Amplified string  `col:"amplified" doc:"none for the base map, sublexical for the m_sub series, lexical for the m_lex control."`
	Cells     int32   `col:"cells" doc:"Cells of the map that show the pattern."`
	Share     float64 `col:"share" doc:"The same as a fraction of all its cells."`
}

// Cell is one point of one map.
type Cell struct {
	MSub          float64 `col:"m_sub,key" doc:"Gain of phonemes and biphones in the high-probability conditions."`
	MLex          float64 `col:"m_lex,key" doc:"Gain of words in the high-probability conditions."`
	Epsilon       float32 `col:"epsilon,key" doc:"Lateral inhibition at the cell's centre."`
	Eta           float32 `col:"eta,key" doc:"Masking at the cell's centre."`
	Pattern       string  `col:"pattern" doc:"As in art_shares."`
	WordEffect    float32 `col:"word_effect" doc:"Score of the high-probability word minus that of the low one."`
	NonwordEffect float32 `col:"nonword_effect" doc:"Score of the high-probability nonword minus that of the low one."`
}

// The tables of the maps.
var (
	Shares = table.Declare[Share]("art_shares", "How much of the plane of inhibition and masking shows each pattern.")
	Cells  = table.Declare[Cell]("art_cells", "The pattern at every cell of ARTphone's maps.")
)
