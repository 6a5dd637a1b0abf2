package sourcemap

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/stack"
)

func TestEnclosingFunction(t *testing.T) {
	for source, want := range map[string]string{
		"HERE":                         "",
		"function before() {\n}\nHERE": "",
		"export default async function load(a) {\n  if (a) {\n    HERE":                                                           "load",
		"function outer() {\n  function inner() {\n  }\n  items.map((x) => {\n    HERE":                                           "outer",
		"function Page() {\n  const save = useCallback(async () => {\n    HERE":                                                   "save",
		"export const total = (items: Item[]): number => HERE":                                                                    "total",
		"const Card: FC<Props> = ({\n  title,\n}) => {\n  HERE":                                                                   "Card",
		"function long(\n  a,\n  b,\n) {\n  try {\n  } catch (e) {\n    HERE":                                                     "long",
		"class Cart {\n\tprivate async add<T>(item: T): Promise<void> {\n\t\t// a\n\n\t\tHERE":                                    "Cart.add",
		"class Cart {\r\n  constructor() {\r\n    HERE":                                                                           "Cart.constructor",
		"export default {\n  methods: {\n    submit() {\n      HERE":                                                              "submit",
		"class Cart {\n  add = (item) => {\n    HERE":                                                                             "Cart.add",
		"class Cart {\n  size = 0\n\n  private readonly add = async (item: Item, done: () => void): Promise<void> => {\n    HERE": "Cart.add",
		"class Cart {\n  add: (item: Item) => void = (item) => {\n    HERE":                                                       "Cart.add",
		"class Cart {\n  @action add = (n = next()) => HERE":                                                                      "Cart.add",
		"class Cart {\n  total = computed(() =>\n    HERE":                                                                        "Cart.total",
		"class Cart {\n  static #save = debounce(() => {\n    items.map((x) => {\n      HERE":                                     "Cart.#save",
		"class Cart {\n  add = ({\n    item,\n  }) => {\n    HERE":                                                                "Cart.add",
		"class Cart {\n  add(done = wrap(noop)) {\n    HERE":                                                                      "Cart.add",
		"class Cart {\n  constructor(private api: Api) {\n    this.add = () => {\n      HERE":                                     "Cart.add",
		"export default class extends Controller {\n  connect() {\n    HERE":                                                      "default.connect",
		"const Cart = class {\n  add = () => {\n    HERE":                                                                         "Cart.add",
		"Cart.prototype.clear = function () {\n  HERE":                                                                            "clear",
	} {
		if got := originalAt(t, source, strings.Count(source, "\n"), 0).Function; got != want {
			t.Errorf("got %q, want %q in\n%s", got, want, source)
		}
	}
}

func TestSourcePath(t *testing.T) {
	for _, url := range []string{
		"../../src/cart.js", "webpack://shop/./src/cart.js?1a2b", "webpack:///./src/cart.js", "webpack://@acme/shop/./src/cart.js",
		"webpack://_N_E/./src/cart.js", "turbopack:///[project]/src/cart.js", "/__parcel_source_root/src/cart.js", `..\src\cart.js`,
		"shop/./src/cart.js", "@acme/shop/./src/cart.js", "/[project]/src/cart.js", "webpack://_N_E/(app-pages-browser)/./src/cart.js",
	} {
		equal(t, sourcePath(url), "src/cart.js")
	}
}

func TestContextIsBounded(t *testing.T) {
	content := strings.Repeat("a\n", 20) + strings.Repeat("é", 1000) + strings.Repeat("b", 50_000) + "HERE" + strings.Repeat("b", 50_000) + strings.Repeat("\nc", 20)
	lines := originalAt(t, content, 20, 52_000).Context
	equal(t, []int{len(lines), lines[0].Line, lines[5].Line}, []int{11, 16, 21})
	if text := lines[5].Text; len(text) > maxLineBytes+len("……") || !strings.HasPrefix(text, "…") || !strings.Contains(text, "HERE") {
		t.Errorf("the long line became %q", text)
	}
	equal(t, originalAt(t, "a\nb", 2, 0).Context, []stack.SourceLine(nil))
}

// mapInto maps the start of a script to a position in a source.
func mapInto(content string, line, column int) *Map {
	return &Map{
		sources:  []Source{{URL: "a.js", text: newSourceText([]byte(content))}},
		segments: pack([]segment{{original: position{int32(line), int32(column)}}}),
	}
}

func originalAt(t *testing.T, content string, line, column int) *stack.Original {
	f := stack.Frame{Line: 1, Column: 1}
	equal(t, mapInto(content, line, column).apply(&f), true)
	return f.Original
}

func TestEveryLineOfASourceIsFound(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	lines := make([]string, 3000)
	for i := range lines {
		lines[i] = strings.Repeat(fmt.Sprint(i, " "), random.IntN(30))
		if random.IntN(100) == 0 {
			lines[i] = strings.Repeat("long ", random.IntN(9000))
		}
	}
	text := newSourceText([]byte(strings.Join(lines, "\r\n") + "\r\n"))
	for i, want := range lines {
		if len(want) > maxLineBytes {
			want = want[:maxLineBytes] + "…"
		}
		equal(t, text.excerpt(text.lines(i, i)[0], 0), want)
	}
}

// longClass has a line in its last method, which is all that a frame there may read.
func longClass(methods int) (content string, line int) {
	return "class Cart {\n" + strings.Repeat("  add() {\n    run()\n  }\n", methods) + "  pay() {\n    HERE\n  }\n}\n", 3*methods + 2
}

func TestAFrameDoesNotReadItsWholeSource(t *testing.T) {
	content, line := longClass(70_000)
	m := mapInto(content, line, 4)
	pages := m.sources[0].text.pages
	clear(pages[1 : len(pages)-2]) // reading one of these would panic
	f := stack.Frame{Line: 1, Column: 1}
	m.apply(&f)
	equal(t, []string{f.Original.Function, f.Original.Context[5].Text}, []string{"Cart.pay", "    HERE"})
}

func BenchmarkFrameInALongSource(b *testing.B) {
	for _, methods := range []int{70, 70_000} {
		content, line := longClass(methods)
		m := mapInto(content, line, 4)
		b.Run(fmt.Sprint(line, " lines"), func(b *testing.B) {
			for b.Loop() {
				m.apply(&stack.Frame{Line: 1, Column: 1})
			}
		})
	}
}
