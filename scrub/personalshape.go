package scrub

import "strings"

// A key such as "name" or "address" may also describe a machine or a piece of code.
// These rules tell from the value, and from the words around it, whether it is a person's.

// isPersonal reports whether the value from start to end is the kind of thing that its key may name.
func (s *scanner) isPersonal(k key, start, end int) bool {
	value := s.text[start:end]
	if isNoValue(value) || s.isComplaintText(start, end) || s.isUnfilled(start, end) {
		return false
	}
	digits := countDigits(value)
	switch k.kind {
	case inputKey:
		return !isCodeText(value) && s.hasWordNear(k, validatorWords)
	case positionKey:
		return isCoordinates(value) || s.follows(k.start, "long") && digits > 1 && digits+1 == len(strings.TrimPrefix(value, "-")) && strings.Contains(value, ".")
	case longNumberKey:
		return (digits >= 4 || digits == 3 && s.is(start-1, quote)) && 2*digits >= longestRun(value) && !strings.HasSuffix(value, "px") && !strings.Contains(value, ":")
	case numberKey:
		return digits > 0 && value != "0" || len(value) > 5 && only(value, upper) || PlaceholderLen(value) > 0
	case nameKey:
		return !s.isMachines(k) && s.isPersonsName(k, start, end)
	case accountKey:
		isService := s.follows(k.start, "user") && (len(value) <= len("demo") || technicalWords.has(s.wordAt(start)) || technicalWords.has(s.wordBefore(end)))
		return !s.isMachines(k) && isAccountName(value) && !k.plural && !isService
	case displayNameKey:
		return !isComponentName(value) && !interfaceWords.has(value) && !technicalWords.has(value) && !s.precedes(k.start, "component with ")
	case addressKey:
		return !s.isMachines(k) && !isMachineAddress(value) && !isErrorCode(value) && !proseWords.has(value) && (digits < len(value) || digits > 2)
	}
	return digits < len(value) || digits > 2 || k.kind == rejectedKey
}

// isMachines reports whether the word before a key makes it a machine's: ipAddress, fileName.
func (s *scanner) isMachines(k key) bool {
	if k.kind > addressKey {
		return false
	}
	end := k.start
	if oneOf(s.at(end-1), "_-. ") {
		end--
	}
	start := s.spanBack(end, lower|digit, "")
	if start == end {
		start = s.spanBack(end, upper, "")
	} else if s.is(start-1, upper) {
		start--
	}
	if k.kind == addressKey {
		return machineAddressWords.has(s.text[start:end])
	}
	return machineWords.has(s.text[start:end]) && (s.at(end) != ' ' || k.kind == nameKey || s.follows(k.start, "handle"))
}

// isPersonsName tells "Marta Kowalska" from "ChunkLoadError", "account-settings" and "Order Summary".
func (s *scanner) isPersonsName(k key, start, end int) bool {
	value := s.text[start:end]
	if s.keyBefore(end).kind > weakKey || strings.HasSuffix(value, "Error") || strings.HasSuffix(value, "Exception") {
		return false
	}
	isPlain, isTechnical := s.describeName(start, end)
	isSpaced, isForeign := strings.Contains(value, " "), classesOf(value)&foreign != 0
	isCapitalised := s.is(start, upper) && (classesOf(value)&lower != 0 || isSpaced)
	if isRole := !s.follows(k.start, "n") && !s.is(k.start, foreign); isRole { // Such as "owner".
		return isPlain && !isTechnical && (isCapitalised || isForeign)
	}
	if s.hasWordNear(k, personWords) {
		isField := s.keyIn(personalKeys, end).kind != notKey || s.keyBefore(end).kind != notKey || s.is(k.start-1, blank|letter) && s.at(k.end) == '='
		if isPlain && isCapitalised && !isCodeText(value) && !interfaceWords.has(value) || !isTechnical && !isField && isAccountName(value) {
			return true
		}
	} else if s.hasWordNear(k, thingWords) {
		return false
	}
	return isPlain && !isTechnical && (isCapitalised || isForeign || isSpaced && strings.Count(value, " ") < 4)
}

// describeName reports whether a text has only the characters of a name, and whether it has a word of the trade.
func (s *scanner) describeName(start, end int) (isPlain, isTechnical bool) {
	isPlain = true
	for i := start; i < end; i++ {
		if n := PlaceholderLen(s.text[i:end]); n > 0 {
			i += n
			continue
		}
		word, isFirst := s.text[i:min(s.span(i, letter|foreign, ""), end)], i == start
		i += len(word)
		if i < end && (!oneOf(s.text[i], " -'.,") || s.text[i] == '.' && s.is(i+1, lower)) {
			isPlain = false
		}
		// McDonald and DeShawn have a capital inside too, but sooner than an identifier does.
		if len(word) > len("Mac") && classesOf(word)&lower != 0 && classesOf(word[len("Fitz"):])&upper != 0 || isComponentName(word) {
			isPlain = false
		}
		isWhole := isFirst && i == end
		isTechnical = isTechnical || (len(word) > 3 || isWhole) && (technicalWords.has(word) || isWhole && len(word) > 4 && proseWords.has(word) ||
			interfaceWords.has(word) && (isFirst || !everydayWords.has(word)))
	}
	return isPlain, isTechnical
}

// hasWordNear reports whether a key in the set stands near k, in the same object or as the key of that object.
func (s *scanner) hasWordNear(k key, set wordSet) bool {
	const reach = 160
	from, to := max(k.start-reach, 0), min(k.end+reach, len(s.text))
	from += strings.LastIndexByte(s.text[from:k.start], '}') + 1
	if n := strings.IndexByte(s.text[k.end:to], '}'); n >= 0 {
		to = k.end + n
	}
	for i := from; i < to; i++ {
		if s.text[i] == ':' || s.text[i] == '=' {
			if set.has(s.wordBefore(s.spanBack(i, quote, ""))) {
				return true
			}
		}
	}
	return false
}

// isAccountName tells a user name from an id, a path, a state or a sentence.
func isAccountName(value string) bool {
	isID := 2*countDigits(value) > len(value) || strings.HasPrefix(value, "0x") || strings.HasPrefix(value, "usr_") || strings.HasPrefix(value, "u_")
	return !isID && len(value) > 1 && !strings.ContainsAny(value, "/:(|") && !strings.Contains(value[1:], "@") && !isCodeText(value) && !systemAccounts.has(value)
}

var systemAccounts = words("root postgres admin guest system sa www-data nobody google github apple facebook microsoft oauth sso saml")

// isComponentName reports the likes of withRouter(Card), Context.Provider and ProfileCard.
func isComponentName(value string) bool {
	if strings.Contains(value, " ") || classesOf(value)&foreign != 0 {
		return false
	}
	v := view{text: value}
	last := v.spanBack(len(value), lower, "") - 1
	return strings.Contains(value, "(") || last > 0 && last < len(value)-1 && v.is(last, upper) && (technicalWords.has(value[last:]) || interfaceWords.has(value[last:]))
}

// isMachineAddress reports a host, URL, socket or place in memory.
func isMachineAddress(value string) bool {
	return strings.HasPrefix(value, "0x") || strings.HasPrefix(value, "localhost") || !strings.Contains(value, " ") && strings.ContainsAny(value, ".:/@") && classesOf(value)&foreign == 0
}

// isCoordinates reports one or more numbers alone, with the decimals of a place on Earth.
func isCoordinates(value string) bool {
	v := view{text: value}
	point := strings.IndexByte(value, '.')
	return point > 0 && classesOf(value)&(lower|foreign) == 0 && point-v.skipBack(point, digit) <= len("180") && v.skip(point+1, digit)-point > len("123")
}

// holdsData reports whether a list or object holds anything but keys, missing values and complaints.
func (s *scanner) holdsData(open, end int) bool {
	for i := open + 1; i < end; i++ {
		start, last := i, s.span(i, tokenChar|foreign, "")
		switch {
		case s.is(i, quote):
			start, last = i+1, min(s.quotedEnd(i), end)
			i = last
		case last == i:
			continue
		default:
			i = last - 1
		}
		text := s.text[start:last]
		isKey := oneOf(s.at(s.span(i+1, blank, "")), ":=")
		if !isKey && !isNoValue(text) && !s.isComplaintText(start, last) && !technicalWords.has(text) && s.keyIn(personalKeys, last).start != start {
			return true
		}
	}
	return false
}
