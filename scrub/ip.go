package scrub

// ipv4End is the end of the IPv4 address at start, or 0.
func (v *view) ipv4End(start int) int {
	if v.at(start-1) == '.' && v.is(start-2, digit) {
		return 0
	}
	end := start - 1
	for part := range 4 {
		if part > 0 && v.at(end) != '.' {
			return 0
		}
		from := end + 1
		var value int
		if value, end = v.group(from); value < 0 || value > 255 || end-from > 3 {
			return 0
		}
	}
	if v.at(end) == '.' && v.is(end+1, digit) {
		return 0
	}
	return end
}

// ipv6 removes the IPv6 or hardware address at start.
func (s *scanner) ipv6(start int) {
	if start < s.numbersFrom {
		return
	}
	end, groups, shortened := start, 0, false
	for i := start; groups < 9; {
		if s.follows(i, "::") && !shortened {
			i, end, shortened = i+2, i+2, true
		} else if groups > 0 {
			if s.at(i) != ':' {
				break
			}
			i++
		}
		if quad := s.ipv4End(i); quad > 0 {
			end, groups = quad, groups+2
			break
		}
		next := s.skip(i, hexDigit)
		if next == i || next-i > 4 || s.is(next, alnum) {
			break
		}
		i, end, groups = next, next, groups+1
	}
	address := s.text[start:end]
	// Without a digit it is more likely a name in C++ or CSS: abc::def.
	if (groups >= 6 || shortened && groups > 0 && !s.is(end, alnum)) && (groups > 2 || classesOf(address)&digit != 0) {
		s.removeIP(start, end)
		s.numbersFrom = end
	}
}

// removeIP removes an address, unless a frame's script was served from it.
func (s *scanner) removeIP(start, end int) {
	if !s.inHost(start, end) {
		s.remove(start, end, ipRule)
	}
}
