package scrub

import (
	"slices"
	"strings"
)

// isProse tells the sentence in "Invalid token: signature has expired" from the
// value in "password: sunshine". The first word reaches from start to end.
func (s *scanner) isProse(k key, start, end int) bool {
	first := strings.TrimRight(s.text[start:end], "!?\x02")
	machineMade := k.kind != passwordKey && k.kind != customKey
	if only(first, digit) {
		isStatus := len(first) == 3 && (first[0] == '4' || first[0] == '5') && machineMade
		isCount := len(first) <= 2 && s.at(end) == ' ' && proseWords.has(s.wordAt(end+1)) && !connectives.has(s.wordAt(end+1))
		return isStatus || isCount
	}
	if machineMade && (s.dateEnd(start) == end || s.follows(start, "http") && strings.Contains(first, "://")) {
		return true
	}
	if !only(first, letter|foreign) {
		return isCode(first, machineMade)
	}
	if s.at(end) == ' ' && proseWords.has(s.wordAt(end+1)) && (subjects.has(first) || s.keyBefore(end).start == start && !connectives.has(s.wordAt(end+1)) ||
		s.keyBefore(end).start == start && s.isComplaint(start)) {
		return true
	}
	if proseWords.has(first) || strings.HasSuffix(first, "Error") || strings.HasSuffix(first, "Exception") {
		return !s.precedes(k.end, "phrase") || s.at(end) != ' ' || proseWords.has(s.wordAt(end+1))
	}
	if classesOf(first)&foreign != 0 {
		if isUnspacedProse(first) {
			return true
		}
	} else if n, _ := wordLetters(first); n < len(first) {
		return false
	}
	if s.at(end) != ' ' {
		return machineMade && isInflected(first)
	}
	second := s.wordAt(end + 1)
	if second == "" || oneOf(s.at(end+1+len(second)), "=:") {
		return machineMade && isInflected(first)
	}
	return machineMade || isInflected(first) && proseWords.has(second) || verbs.has(second)
}

// isUnspacedProse reports whether text holds part of a remark in a script without spaces.
func isUnspacedProse(text string) bool {
	return slices.ContainsFunc(unspacedProse, func(part string) bool { return strings.Contains(text, part) })
}

// isComplaint reports whether the string at i is what a validator says of a field: "must be 8 characters".
func (s *scanner) isComplaint(i int) bool {
	first := s.text[i:s.span(i, letter, "'")]
	if i += len(first); s.at(i) != ' ' {
		return false
	}
	second := s.wordAt(i + 1)
	if complaints.has(first) {
		return proseWords.has(second)
	}
	return s.keyBefore(i).kind >= tokenKey && complaints.has(second) && proseWords.has(s.wordAt(i+len(second)+2))
}

// isCode reports a contraction, or an error code such as invalid_grant or auth/wrong-password.
func isCode(text string, machineMade bool) bool {
	known, parts := 0, 0
	for v, i := (view{text: text}), 0; i < len(text); i++ {
		word := v.wordAt(i)
		if i += len(word); word == "" || i < len(text) && !oneOf(text[i], "_-/.'") {
			return false
		}
		if parts++; proseWords.has(word) {
			known++
		}
	}
	return known == parts || machineMade && known > 0 && isWordy(text)
}

// isInflected reports an English word whose ending is that of a report, not of a password.
func isInflected(word string) bool {
	for _, ending := range [...]string{"ed", "ing", "tion", "able", "ly"} {
		if len(word) > len(ending)+3 && strings.HasSuffix(word, ending) {
			return true
		}
	}
	return false
}

const (
	// connectiveList holds the words that follow a value as readily as they start a sentence.
	connectiveList = ` a an the and or but for from to in on at by with without of as after before while when because
		is was are were has have had not does did `
	// verbList holds the words that, in second place, show the first to be the subject of a sentence.
	verbList = ` must should cannot can may needs requires required too muss darf doit debe deve moet должен `
)

var (
	connectives = words(connectiveList)
	inPhrases   = words("a an the and of in on")
	verbs       = words(verbList)
	complaints  = words("is must should cannot can't doesn't does too")
	// subjects start a remark if a word of prose follows, and may be a password if none does.
	subjects = words(`context user users email link form render update change submit save database client api url page file item
		record entry data body payload operation method function property argument parameter element component provider
		something nothing anything everything each every new old current maximum minimum`)
	// proseWords start the remarks that software makes about a secret.
	proseWords = words(connectiveList + verbList + `
		no none this that these those it its you your we our they there please try use enter provide choose check see
		contact sign log re could couldn would will won don doesn didn isn wasn hasn t s do be been being only either
		both all any some one two more less at-least least most minimum maximum min max very still already never always
		invalid valid incorrect wrong bad missing empty blank absent present unset set unknown undefined null optional
		expired expires expiry revoked rejected refused denied failed fails failure error errors exception timeout timed
		malformed mismatch mismatched unauthorized unauthorised unauthenticated forbidden unavailable unsupported
		unexpected expected unable unreachable disabled enabled blocked locked used reused changed updated reset saved
		sent found accepted allowed ok success successful pending loading cancelled canceled aborted stale corrupt
		corrupted weak strong short long common compromised insufficient exceeded exceeds contains includes matches match
		length value values field fields input string type format size characters chars digits attempts tries minutes
		signature header headers token tokens key jwt bearer scheme auth authentication authorization credentials
		request response network server service internal permission access account session validation verification
		small big large incomplete unverified undelivered delivery mandatory nonexistent illegal inactive different identical
		confirmation connection fetch refresh deadline rate limit quota status code grant client scope realm policy need login
		nicht ungültig ungültiges ungültige falsch falsches fehlt abgelaufen erforderlich zu ist bitte das der die mindestens pflichtfeld leer eingabe feld wert kein keine
		fehler fehlgeschlagen wurde stimmt darf enthält unbekannt
		invalide incorrecte requis obligatoire manquant expiré trop le la les ne est veuillez au ce champ erreur échec valeur aucun vide
		inválido inválida incorrecto incorrecta requerido requerida obligatorio obligatoria demasiado el es falta mínimo caducado campo
		desconocida desconocido vacío vacía valor por se ha un una precisa informe erro obbligatorio errato scaduto mancante il
		incorreta incorreto obrigatória obrigatório não muito expirado errata non troppo obbligatoria
		ongeldig onjuist verplicht te niet nieprawidłowe wymagane musi za nie felaktigt geçersiz hatalı yanlış gerekli en
		неверный неверно неправильный не слишком обязательное обязателен истёк истек недействителен минимум введите поле
		pole jest zbyt błędne veld krävs ogiltigt måste påkrævet pakollinen zorunlu çok boş alan không sai bắt phải wajib salah tidak harus
		مطلوبة مطلوب غير يجب خاطئة שגויה נדרשת गलत आवश्यक невірний неверные пустой отсутствует ошибка
		필수 잘못된 최소`)
	// unspacedProse are parts of such remarks in scripts without spaces.
	unspacedProse = strings.Fields(folded(`ません です ます ました ください 必須 無効 期限 不能 不正 不对 不匹配 不一致 错误 錯誤 无效 無效 必须 必須 必填
		请 請 失败 失敗 过期 過期 至少 太短 为空 长度 니다 세요 ไม่`))
)
