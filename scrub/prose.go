package scrub

import (
	"slices"
	"strings"
)

// isProse tells the sentence in "Invalid token: signature has expired" from the
// value in "password: sunshine". The first word reaches from start to end.
func (s *scanner) isProse(k key, start, end int) bool {
	first := strings.TrimRight(s.text[start:end], "!?\x02")
	machineMade := !k.isChosen
	if only(first, digit) {
		isCount := len(first) <= 2 && s.at(end) == ' ' && proseWords.has(s.wordAt(end+1)) && !connectives.has(s.wordAt(end+1))
		return isCount || machineMade && isStatusCode(first)
	}
	if machineMade && (s.dateEnd(start) == end || s.follows(start, "http") && strings.Contains(first, "://")) {
		return true
	}
	if !only(first, letter|foreign) {
		return isCode(first, machineMade)
	}
	second := ""
	if s.at(end) == ' ' && !s.startsField(end+1) {
		second = s.wordAt(end + 1)
	}
	// A word that may be a password is the subject of a remark if prose follows: "user not found".
	isSubject := technicalWords.has(first) || s.isKey(end) && (!connectives.has(second) || complaintWords.has(s.wordAt(end+len(second)+2)))
	if isSubject && k.extent != phrase && proseWords.has(second) {
		return true
	}
	if proseWords.has(first) || isErrorName(first) {
		return k.extent != phrase || second == "" || proseWords.has(second)
	}
	if classesOf(first)&foreign != 0 {
		if isUnspacedProse(first) {
			return true
		}
	} else if n, _ := wordLetters(first); n < len(first) {
		return false
	}
	if second == "" {
		return machineMade && isInflected(first)
	}
	return machineMade || isInflected(first) && proseWords.has(second) || verbs.has(second)
}

// isUnspacedProse reports whether text holds part of a remark in a script without spaces.
func isUnspacedProse(text string) bool {
	return slices.ContainsFunc(unspacedProse, func(part string) bool { return strings.Contains(text, part) })
}

// isRemark is isProse for personal data, which reaches from start to end. It tells "city: must be set" from "city: New York".
func (s *scanner) isRemark(k key, start, end int) bool {
	value, first := s.text[start:end], s.wordAt(start)
	firstEnd := start + len(first)
	if first == "" || s.is(firstEnd, digit) || oneOf(s.at(firstEnd), "._-") && s.is(firstEnd+1, alnum) {
		status, reason, _ := strings.Cut(value, " ")
		return isCode(value, false) || isErrorCode(value) || k.extent != numberGroups && isStatusCode(status) && isCodeText(reason)
	}
	if s.at(firstEnd) == ':' || isErrorName(first) || isErrorCode(first) || s.isComplaint(start) {
		return true
	}
	second := ""
	if s.at(firstEnd) == ' ' && !s.startsField(firstEnd+1) {
		second = s.wordAt(firstEnd + 1)
	}
	isOrdinary, startsSentence := isOrdinaryWord(first), k.isAmbiguous() && k.extent != addressWords && second != ""
	switch {
	case s.afterParticles(start) > start:
		return false
	case !s.isCapital(start):
		return isOrdinary || startsSentence || s.at(firstEnd) == '\'' || isInflected(first) && (second != "" || !strings.HasSuffix(first, "ing"))
	case second == "":
		return isOrdinary && len(first) > 3 && (!everydayWords.has(first) || s.is(firstEnd+1, quote))
	case s.isCapital(firstEnd + 1):
		return isOrdinary && isOrdinaryWord(second)
	}
	return isOrdinary || startsSentence && !personVerbs.has(second)
}

// isComplaint reports whether the words at i are what a validator says of a field: "Last name is required".
func (s *scanner) isComplaint(i int) bool {
	for range 4 {
		word := s.wordAt(i)
		if i += len(word); complaintWords.has(word) || classesOf(word)&foreign != 0 && isUnspacedProse(word) {
			return true
		}
		if s.at(i) != ' ' || !isOrdinaryWord(word) && !s.isKey(i) {
			break
		}
		i++
	}
	return false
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
	// complaintList holds what a validator says of a field.
	complaintList = ` required invalid missing must should cannot not too taken exists already blank empty valid please expected unknown unavailable
		mandatory incorrect wrong malformed unsupported failed error mismatch only needs requires duplicate unique minlength maxlength pattern format
		erforderlich ungültig ungültige ungültiger pflichtfeld fehlt muss darf bitte obligatoire requis requise invalide doit veuillez obligatorio obligatoria
		requerido requerida inválido inválida debe obrigatório obrigatória deve obbligatorio obbligatoria verplicht ongeldig wymagane обязательно обязательное неверный `
)

var (
	connectives    = words(connectiveList)
	verbs          = words(verbList)
	complaintWords = words(complaintList)
	// proseWords start the remarks that software makes about a secret.
	proseWords = words(connectiveList + verbList + complaintList + `
		no none this that these those it its you your we our they there try use enter provide choose check see contact sign log re could
		couldn would will won don doesn didn isn wasn hasn t s do be been being either both all any some one two more less at-least least
		most minimum maximum min max very still never always bad absent present unset set undefined null optional expired expires expiry
		revoked rejected refused denied fails failure errors exception timeout timed mismatched unauthorized unauthorised unauthenticated
		forbidden unexpected unable unreachable disabled enabled blocked locked used reused changed updated reset saved sent found
		accepted allowed ok success successful pending loading cancelled canceled aborted stale corrupt corrupted weak strong short long
		common compromised insufficient exceeded exceeds contains includes matches match length value values field fields input string
		type size characters chars digits attempts tries minutes signature header headers token tokens key jwt bearer scheme auth
		authentication authorization credentials request response network server service internal permission access account session
		validation verification small big large incomplete unverified undelivered delivery nonexistent illegal inactive different
		identical confirmation connection fetch refresh deadline rate limit quota status code grant client scope realm policy need login
		nicht ungültiges falsch falsches abgelaufen zu ist das der die mindestens leer eingabe feld wert kein keine fehler fehlgeschlagen
		wurde stimmt enthält unbekannt incorrecte manquant expiré trop le la les ne est au ce champ erreur échec valeur aucun vide
		incorrecto incorrecta demasiado el es falta mínimo caducado campo desconocida desconocido vacío vacía valor por se ha un una
		precisa informe erro errato scaduto mancante il incorreta incorreto não muito expirado errata non troppo onjuist te niet
		nieprawidłowe musi za nie felaktigt geçersiz hatalı yanlış gerekli en неверно неправильный не слишком обязателен истёк истек
		недействителен минимум введите поле pole jest zbyt błędne veld krävs ogiltigt måste påkrævet pakollinen zorunlu çok boş alan không
		sai bắt phải wajib salah tidak harus مطلوبة مطلوب غير يجب خاطئة שגויה נדרשת गलत आवश्यक невірний неверные пустой отсутствует ошибка
		필수 잘못된 최소`)
	// unspacedProse are parts of such remarks in scripts without spaces.
	unspacedProse = strings.Fields(folded(`ません です ます ました ください 必須 無効 期限 不能 不正 不对 不匹配 不一致 错误 錯誤 无效 無效 必须 必須 必填
		请 請 失败 失敗 过期 過期 至少 太短 为空 长度 니다 세요 ไม่`))
)
