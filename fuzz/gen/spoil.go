package gen

// Spoil makes s ill-formed, or nearly so.
func Spoil(c *Choices, s *Sample) {
	text := s.Sources[0].Text
	at := c.below(len(text))
	s.Sources[0].Text = text[:at] + text[at+1:]
}
