package scrub

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// baseLetters maps a lower-case letter to the same letter without its accent.
var baseLetters = func() map[rune]rune {
	table := map[rune]rune{}
	for group := range strings.FieldsSeq(`
		aàáâãäåāăąǎạảấầẩẫậắằẳẵặ cçćĉċč dďđð eèéêëēĕėęěẹẻẽếềểễệ gĝğġģ hĥħ iìíîïĩīĭįǐỉịı jĵ kķ lĺļľł nñńņň
		oòóôõöōŏőơǒọỏốồổỗộớờởỡợø rŕŗř sśŝşšș tţťț uùúûüũūŭůűųưǔụủứừửữự wŵ yýÿŷỳỵỷỹ zźżž αά εέ ηή ιΐίϊ οό σς
		υΰϋύ ωώ её ий`) {
		base, size := utf8.DecodeRuneInString(group)
		for _, accented := range group[size:] {
			table[accented] = base
		}
	}
	return table
}()

// baseLetter returns r in lower case and without its accent.
func baseLetter(r rune) rune {
	if r < utf8.RuneSelf {
		return rune(toLower(byte(r)))
	}
	r = unicode.ToLower(r)
	return cmp.Or(baseLetters[r], r)
}

// transliterations write the letters that become two where only ASCII will do.
var transliterations = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ß", "ss", "å", "aa", "ø", "oe", "æ", "ae", "œ", "oe", "þ", "th")

var (
	// technicalWords make up the messages of engines and frameworks, and the paths of apps.
	// A person may have one as a name or user name, and it still means what it usually does.
	technicalWords = words(connectiveList + `
		abort aborted about access account action add all allowed already angular anonymous any api app application apply
		argument arguments array asset assets assign assignment async attempt attempting attribute auth await be been
		bigint bind blob blocked body boolean boundary browser buffer build bundle button cache call callback called can
		cancelled cannot canvas cart catch caught change changed character check checkout children chrome chunk chunks circular class click client
		closed code column com component components config connection console const constant constructor content context convert converting
		could create cross css current cyclic dashboard data date debug default define defined delete denied depth destructure dev development
		dist div document dom dynamically effect element email empty end entry enum environment error errors eval evaluating
		event exceeded exception execute expected export expression failed failure false fetch fetching file filter find firefox form found frame
		from full function get global handler header home hook hooks host html http https hydration id identifier if illegal import
		imported include index infinity initialization initialize input instance internal into invalid invocation ip issue it item items iterable
		iterator its js json key keys left length lib library limit line list load loading local localhost location login loop main map
		maximum memory message method minified missing mode module modules more mount much must name nan native navigation
		network never new next no node non none null number object objects occurred omit one only open operation operator option
		options order orders origin other out parameter parse password path permission personal position post process production profile promise prop properties
		property props prototype provider proxy public push query quota range react read reading received recursion
		reduce reference regular rejected rejection remove render rendered rendering request required resize resolve resource response result return
		route router run runtime safari script search secret security send server service session set setting settings side size source
		src stack state static status storage store string structure submit svelte symbol syntax system target task text than that
		then this throw time timeout token too true try type unable uncaught undefined unexpected unhandled unknown update uri url use user
		users using valid value values var variable vendor version view visit vue warning web webpack which window worker wrapper write www you your
		alert analytics avatar badge banner basic billing chart contact details dialog drawer enterprise feed footer gallery icon inbox invoice label
		landing layout logout modal nav overview panel payment picker premium product register report screen select shipping sidebar signin signup
		standard starter summary table toast tooltip upload welcome hello dear retry retries widget wizard opera android windows linux mac ios electron
		alpha backend beta canary desktop frontend nightly portal preprod preview prod qa release sandbox stable staging stg storefront testing uat website`)
	// everydayWords are names that are also ordinary words, and the particles and titles in names.
	everydayWords = words(`
		admin administrator ago amber angel april art august autumn bad baker ball bank banks bar base bell best big bill bin bird bishop
		bit black block blue bob bond book box branch bridge bright brook brown bush business buy camp card case cash chance chase child
		church city clay close cloud cook cool core cost count court crash customer dale dark dawn day days dean deep del della demo den der
		des developer die do doe don done dos down dr drew due early earl east edit editor era even ever example faith fall far fast few field fields fine first fix
		flag flash flow foo force ford forest fox frank free friend front gate gene glass go gold good got grace grand grant gray great green grey grid group guest
		guy hall hand hard hash he head heap help her here high hill him his hit hold hope house how hunt hunter ice image info iris jack job jobs joy jr june just keep king lab
		land lane large last late law layer lead least less let level light link little live lock log long look lord lost love low made mail major
		man manager many march mark market marks master match max may me member menu mid miles min miss mobile model moon most mr mrs ms my near net nice night north now
		off office old once our over own owner page pages park part pass pat patch pay per person pick pin ping place plan play player point pool pop port power press price
		prince print put ran rate raw ray ready real red ref reed rest rich right ring river rob rock role root rose row rule safe sale sales same sample save
		say see self shell she shop short show sign simple sky slow small smart snow so son song sort south span spring staff stage star start step still stone
		stop storm story stream street strong such sue summer sun super support swift sync tab tag take team temp ten test tester top town track tree turn two
		up us van von wait wall ward watch water way we week well west white who why wild will win winter wise wolf wood word work worth yet young zero zone`)
	// codeIntroducers come before an identifier in an engine's message.
	codeIntroducers = words("reading setting evaluating property variable access identifier declaration method function execute component module named")
	// codeRemarks follow one.
	codeRemarks = []string{" is not a", " is not defined", " is not iterable", " is undefined", " is null", " before init"}
	// personVerbs follow a person's name at the start of a sentence.
	personVerbs = words("is was has had does did cannot can could already and")
)
