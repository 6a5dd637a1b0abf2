package scrub

// group reads the digits at i. Its value is -1 if there are none or more than four.
func (v *view) group(i int) (value, end int) {
	end = v.skip(i, digit)
	if end == i || end-i > 4 {
		return -1, end
	}
	return atoi(v.text[i:end]), end
}

// continues reports whether more digits are joined to the number that ends at i.
func (v *view) continues(i int) bool { return oneOf(v.at(i), ".-") && v.is(i+1, digit) }

func isYear(n int) bool { return n >= 1800 && n < 2200 }

// dateEnd is the end of the date or range of dates at start, or 0.
func (v *view) dateEnd(start int) int {
	if v.is(start-2, digit) && v.continues(start-1) {
		return 0
	}
	end := v.dayEnd(start)
	if end == 0 || !v.continues(end) {
		return end
	}
	if second := v.dayEnd(end + 1); second > 0 && !v.continues(second) {
		return second
	}
	if clock := v.timeEnd(end + 1); clock > 0 {
		return clock
	}
	// File names write 2025-03-14-09-26-53.
	if clock := v.clockEnd(end+1, v.at(end+3)); clock > 0 && !v.continues(clock) {
		return clock
	}
	return 0
}

// dayEnd is the end of 2025-03-14, 14.03.2025, 03/14/2025, 20250314T092653 or 2024-2025, or 0.
func (v *view) dayEnd(start int) int {
	first, firstEnd := v.group(start)
	if isCompactDate(v.text[start:firstEnd]) && firstEnd-start == 8 && v.at(firstEnd) == 'T' && v.is(firstEnd+1, digit) {
		if end := v.skip(firstEnd+1, digit); end-firstEnd <= len("T092653") {
			return v.fractionEnd(end)
		}
	}
	separator := v.at(firstEnd)
	if first < 0 || !oneOf(separator, "-./") {
		return 0
	}
	second, secondEnd := v.group(firstEnd + 1)
	if separator == '-' && isYear(first) && isYear(second) && first < second && second-first <= 30 {
		return secondEnd
	}
	if second < 0 || secondEnd-firstEnd > 3 || v.at(secondEnd) != separator {
		return 0
	}
	third, end := v.group(secondEnd + 1)
	// A date that is being refused may be a little out of range.
	yearFirst := firstEnd-start == 4 && (isYear(first) || first <= 1 || first == 9999) &&
		second <= 31 && third >= 0 && third <= 45 && end-secondEnd <= 3
	yearLast := firstEnd-start <= 2 && isYear(third) && first <= 32 && second <= 32 && min(first, second) <= 13
	if yearFirst || yearLast {
		return end
	}
	return 0
}

// isCompactDate reports whether digits are a day such as 20250314, perhaps with a time after it.
func isCompactDate(digits string) bool {
	if n := len(digits); n != 8 && n != 12 && n != 14 {
		return false
	}
	month, day := atoi(digits[4:6]), atoi(digits[6:8])
	return isYear(atoi(digits[:4])) && month >= 1 && month <= 12 && day >= 1 && day <= 31
}

// timeEnd is the end of the time at start, with its fraction and zone, or 0.
func (v *view) timeEnd(start int) int {
	separator := byte(':')
	if v.at(start-1) == 'T' && v.is(start-2, digit) && oneOf(v.at(start+2), ".-") {
		separator = v.at(start + 2)
	}
	end := v.clockEnd(start, separator)
	if end == 0 {
		return 0
	}
	if zone, zoneEnd := v.group(end + 1); oneOf(v.at(end), "+-") && zone >= 0 && zone <= 1400 && !v.continues(zoneEnd) && v.at(zoneEnd) != ':' {
		return zoneEnd
	}
	return end
}

func (v *view) clockEnd(start int, separator byte) int {
	hour, hourEnd := v.group(start)
	if hour < 0 || hour > 24 || hourEnd-start > 2 || v.at(hourEnd) != separator || !oneOf(separator, ":.-") {
		return 0
	}
	minute, end := v.group(hourEnd + 1)
	if minute < 0 || minute > 59 || end-hourEnd != 3 {
		return 0
	}
	if second, secondEnd := v.group(end + 1); v.at(end) == separator && second <= 60 && secondEnd-end == 3 {
		return v.fractionEnd(secondEnd)
	}
	return end
}

// fractionEnd is the end of the fraction of a second at i, or i.
func (v *view) fractionEnd(i int) int {
	if end := v.skip(i+1, digit); oneOf(v.at(i), ".,") && end > i+1 && end-i <= len(".123456789") && (v.at(end) != '.' || !v.is(end+1, digit)) {
		return end
	}
	return i
}
