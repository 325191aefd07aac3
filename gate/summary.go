package gate

// A Skip is a case that was set aside, and not run.
type Skip struct {
	Case   string `json:"case"`
	Reason string `json:"reason"`
}

// A Loosening is a policy, a filter or a tolerance, named as in `stdout = "json"`.
type Loosening struct {
	Name string `json:"name"`
	// Applied counts the comparisons that would have differed without it.
	Applied int `json:"applied"`
}

// A Remark is something that a reader should know, which does not change the verdict.
type Remark struct {
	// Text is a clause, such as "the sides left different files".
	Text string `json:"text"`
	// Cases is how many cases it is true of, and First the id of the first of them.
	// Both are zero if it is not about cases.
	Cases int    `json:"cases,omitzero"`
	First string `json:"first,omitzero"`
}

// A Pairing says how often two of the sides agreed with each other.
type Pairing struct {
	Sides [2]string `json:"sides"`
	// Compared counts the cases that both were given, and Agreed those of them in
	// which they agreed on everything.
	Compared int `json:"compared"`
	Agreed   int `json:"agreed"`
}

// Endings counts cases by how they ended, whether or not the sides agreed.
type Endings struct {
	Cases int `json:"cases"`
	// Finished ran to their end on every side, and Failed on none.
	Finished int `json:"finished"`
	Failed   int `json:"failed"`
	// Messages are the commonest with which cases Failed, the commonest first.
	Messages []Remark `json:"messages,omitzero"`
	// Least is the per cent of Cases that must have Finished, or 0.
	Least float64 `json:"least,omitzero"`
}
