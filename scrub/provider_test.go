package scrub_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestProviderKey(t *testing.T) {
	removes(t, scrub.Token,
		"refusing ⟦sk_li{{}}ve_jXGdqwER⟧ in a browser",
		"⟦AK{{}}IA6FMKTT2EA2BNP2BV⟧ and ⟦xo{{}}xb-25491733943-afCslqlYKdnJ⟧",
		"⟦S{{}}G.6zKRGZ2iPErkrJ9sOyPHRo.PqLgn89ocP_hy-UdE3kw⟧ (403)",
		"⟦pi_hJkeLCrVllkp83_sec{{}}ret_Rt2QutN0⟧ failed",
		"⟦s{{}}k-maffg1wiqfkg⟧, ⟦s{{}}k-a8Kd⟧… and ⟦gh{{}}p_a8⟧...",
		"unsigned ⟦ey{{}}JhbGciOiJub25lIn0.e30⟧, cut ⟦ey{{}}JhbGciOiJIUzI1NiJ9.ey{{}}JzdWIi⟧...",
	)
}

func TestPrefixesInNamesStay(t *testing.T) {
	keeps(t,
		"sk-SK locale, pk_users, re_render, hf_model, npm_config_registry, sk-learn-basics",
		"Your key should start with sk_live_ or sk_test_ in ASIA-PACIFIC",
	)
}
