package scrub

// An IBAN has 15 to 34 characters. No country's has fewer than minIBANDigits digits.
const (
	minIBAN       = 15
	maxIBAN       = 34
	minIBANDigits = 7
)

// iban removes the account number at start if it passes the checksum of ISO 13616, with its letters.
func (s *scanner) iban(start int) {
	if !s.is(start+1, letter) || !s.is(start+2, digit) || !s.is(start+3, digit) {
		return
	}
	end, length, digits, remainder := 0, 4, 2, 0
	for i := start + 4; length < maxIBAN; i++ {
		if oneOf(s.at(i), " -.") && s.is(i+1, alnum) {
			i++
		}
		if !s.is(i, alnum) {
			break
		}
		length, digits, remainder = length+1, digits+countDigits(s.text[i:i+1]), mod97(remainder, s.text[i:i+1])
		// The country and the check digits count last.
		if length >= minIBAN && digits >= minIBANDigits && !s.is(i+1, alnum) && mod97(remainder, s.text[start:start+4]) == 1 {
			end = i + 1
		}
	}
	if end > 0 && s.field != idTag && !s.inFileName(start, end) && !s.inHost(start, end) && !s.inFunction(start, end) {
		s.numbersFrom = s.remove(start, end, ibanRule)
	}
}

// mod97 appends characters to a number that is kept modulo 97. The letters stand for 10 to 35.
func mod97(remainder int, text string) int {
	for i := range len(text) {
		if classes[text[i]]&digit != 0 {
			remainder = (remainder*10 + int(text[i]-'0')) % 97
		} else {
			remainder = (remainder*100 + int(toLower(text[i])-'a') + 10) % 97
		}
	}
	return remainder
}
