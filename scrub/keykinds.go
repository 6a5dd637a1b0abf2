package scrub

// keyKind is one row of the table below, which says how the values of some keys are treated.
//
// A quoted value, a list or an object goes whatever it says, unless it is empty or
// isCode lets it stay. Only an unquoted value is compared with fits or judged as prose.
type keyKind struct {
	Rule
	// names are the keys, written as keynames.go describes.
	names string
	// isCode is set for an ambiguous key, which may describe code too. It reports a value that has the shape of code.
	isCode func(value string) bool
	// fits reports whether an unquoted value has the shape of what the key names. If it is nil, all do.
	fits func(value string) bool
	// fitsSpoken is fits for a word that follows the key after only a space. If it is nil, none does.
	fitsSpoken func(word string) bool
	// extent says where an unquoted value ends.
	extent extent
	// isChosen says that a person chose the value, so it may be any word.
	isChosen bool
	// isNeverProse says that every unquoted value but a null goes too.
	isNeverProse bool
	// notAfter holds words that make the key another one when they precede it, as in fileName.
	notAfter wordSet
	// onlyNear holds other keys, one of which has to stand in the same object.
	onlyNear wordSet
}

func (k *keyKind) isAmbiguous() bool { return k.isCode != nil }
func (k *keyKind) isPersonal() bool  { return k.Kind == Personal }

// ownKey is the kind of Options.Keys, which have a table of their own that is searched first.
var ownKey = &keyKind{
	Rule:       Rule{"own-key", Secret, "The value of one of your own keys."},
	fitsSpoken: isSpokenPassword, extent: clause, isChosen: true, isNeverProse: true,
}

// innerKey has a password's or a token's name in its middle.
var innerKey = &keyKind{
	Rule:   Rule{"inner-key", Secret, "The value of a key such as DB_PASSWORD_EU."},
	isCode: isCodeName, fits: looksLikePassword,
}

var secretKinds = []*keyKind{{
	Rule:  Rule{"password-key", Secret, "The value of a key such as password or pin."},
	names: passwordNames, fitsSpoken: isSpokenPassword, isChosen: true,
}, {
	Rule:  Rule{"passphrase-key", Secret, "The words after a key such as passphrase."},
	names: passphraseNames, fitsSpoken: isSpokenPassword, extent: phrase, isChosen: true,
}, {
	Rule:  Rule{"token-key", Secret, "The value of a key such as token or apiKey."},
	names: tokenNames, fitsSpoken: isSpokenToken,
}, {
	Rule:  Rule{"authorization", Secret, "The credentials in an Authorization header."},
	names: `authorization, authorisation, auth header`, fitsSpoken: isSpokenToken, extent: credentials,
}, {
	Rule:  Rule{"cookie", Secret, "The value of a cookie."},
	names: `cookie`, extent: cookieList,
}, {
	Rule:  Rule{"bearer-token", Secret, "The word after Bearer."},
	names: `^bearer`, isCode: isConstant, fits: looksRandom, fitsSpoken: isNoWord,
}, {
	Rule:  Rule{"basic-credentials", Secret, "The encoded word after Basic."},
	names: `^basic`, isCode: isConstant, fits: looksRandom, fitsSpoken: isEncoded,
}, {
	Rule:  Rule{"session-key", Secret, "The value of a key such as session or auth."},
	names: sessionNames, isCode: isConstant, fits: looksRandom,
}}

var personalKinds = []*keyKind{{
	Rule:  Rule{"person-key", Personal, "The value of a key such as lastName or city."},
	names: personNames, fits: isNoCount, fitsSpoken: isProperNoun, extent: nameWords,
}, {
	Rule:  Rule{"user-name-key", Personal, "The value of a key such as username."},
	names: userNames, fits: isNoCount, fitsSpoken: isNoWord, extent: accountWords, isChosen: true,
}, {
	Rule:  Rule{"number-key", Personal, "The value of a key such as phone, zip or dob."},
	names: numberNames, fits: isNumberLike, fitsSpoken: isSpokenNumber, extent: numberGroups,
}, {
	Rule:  Rule{"street-key", Personal, "The value of a key such as street."},
	names: streetNames, fits: isNoCount, fitsSpoken: isStreetAddress, extent: addressWords,
}, {
	Rule:  Rule{"rejected-key", Personal, "The value of a key such as rejectedValue."},
	names: rejectedNames, extent: nameWords,
}, {
	Rule:  Rule{"address-key", Personal, "An address that is not a machine's."},
	names: `address, addresses, ^addr`, isCode: isMachineAddress, fits: isNoCount, fitsSpoken: isStreetAddress, extent: addressWords,
}, {
	Rule:  Rule{"display-name-key", Personal, "A displayName that is not a component's."},
	names: `display name`, isCode: isComponentName, extent: nameWords,
}, {
	Rule:  Rule{"account-key", Personal, "The value of a key such as user or login."},
	names: accountNames, isCode: isAccountID, extent: accountWords, isChosen: true,
}, {
	Rule:  Rule{"name-key", Personal, "The value of a key such as name or owner."},
	names: nameNames, isCode: isCodeName, fits: isWrittenAsName, extent: nameWords, notAfter: machineWords,
}, {
	Rule:  Rule{"short-number-key", Personal, "A number under a key such as mobile or vat."},
	names: shortNumberNames, isCode: isNoLongNumber, fits: hasFourDigits, extent: numberGroups,
}, {
	Rule:  Rule{"position-key", Personal, "A place under a key such as location."},
	names: positionNames, isCode: isNoPlace, fits: isCoordinates, extent: numberGroups,
}, {
	Rule:  Rule{"email-key", Personal, "What stands in the place of an e-mail address."},
	names: `e mail, e mail address`, isCode: isCodeText, fits: isNothing, extent: nameWords,
}, {
	Rule:  Rule{"input-key", Personal, "The value in a validator's error."},
	names: `^value, ^received, ^input`, isCode: isCodeText, fits: isNothing, onlyNear: validatorWords,
}}

var (
	secretKeys   = newKeyTable(secretKinds, secretQualifiers)
	personalKeys = newKeyTable(personalKinds, personalQualifiers)
)
