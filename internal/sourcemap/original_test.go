package sourcemap

import (
	"strings"
	"testing"
)

func TestEnclosingFunction(t *testing.T) {
	for source, want := range map[string]string{
		"HERE":                         "",
		"function before() {\n}\nHERE": "",
		"export default async function load(a) {\n  if (a) {\n    HERE":                        "load",
		"function outer() {\n  function inner() {\n  }\n  items.map((x) => {\n    HERE":        "outer",
		"function Page() {\n  const save = useCallback(async () => {\n    HERE":                "save",
		"export const total = (items: Item[]): number => HERE":                                 "total",
		"const Card: FC<Props> = ({\n  title,\n}) => {\n  HERE":                                "Card",
		"function long(\n  a,\n  b,\n) {\n  try {\n  } catch (e) {\n    HERE":                  "long",
		"class Cart {\n\tprivate async add<T>(item: T): Promise<void> {\n\t\t// a\n\n\t\tHERE": "Cart.add",
		"class Cart {\r\n  constructor() {\r\n    HERE":                                        "Cart.constructor",
		"export default {\n  methods: {\n    submit() {\n      HERE":                           "submit",
		"Cart.prototype.clear = function () {\n  HERE":                                         "clear",
	} {
		start := strings.LastIndexByte(source, '\n') + 1
		if got := enclosingFunction(source, start); got != want {
			t.Errorf("got %q, want %q in\n%s", got, want, source)
		}
	}
}

func TestSourcePath(t *testing.T) {
	for _, url := range []string{
		"../../src/cart.js", "webpack://shop/./src/cart.js?1a2b", "webpack:///./src/cart.js", "webpack://@acme/shop/./src/cart.js",
		"webpack://_N_E/./src/cart.js", "turbopack:///[project]/src/cart.js", "/__parcel_source_root/src/cart.js", `..\src\cart.js`,
	} {
		equal(t, sourcePath(url), "src/cart.js")
	}
}

func TestContextIsBounded(t *testing.T) {
	content := strings.Repeat("a\n", 20) + strings.Repeat("é", 1000) + "HERE" + strings.Repeat("b", 1000) + strings.Repeat("\nc", 20)
	lines := around(content, 40, 21, 1000)
	equal(t, []int{len(lines), lines[0].Line, lines[5].Line}, []int{11, 16, 21})
	if text := lines[5].Text; len(text) > maxLineBytes+len("……") || !strings.HasPrefix(text, "…") {
		t.Errorf("the long line became %q", text)
	}
}
