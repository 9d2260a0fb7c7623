#!/usr/bin/env python3
"""Uses the page of `minic explain` in a browser. `cargo test` runs this.

    tests/page/checks.py target/debug/minic [-k PART_OF_A_NAME]

Without a browser, the exit status is 77.
"""

import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from browser import Browser, find
from reader import having, line

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
QUEENS = (EXAMPLES / "queens.c").read_text()
NESTED = """int f(int n) {
  int sum = 0;
  while (n--) {
    for (int i = 0; i < n; i++)
      sum += i;
  }
  return sum;
}
"""
FUSED = """double add(double s, double *p) {
  double v = *p;
  s += v;
  return s;
}
"""


def shown() -> list[str]:
    """The function in the menu, the one in the panes, and the pass."""
    return [texts(it)[0] for it in ["option:checked", "#asm .label", "[aria-current=true]"]]


class Page(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        browser.resize(1280, 720)
        browser.errors.clear()

    def tearDown(self) -> None:
        self.assertEqual(browser.errors, [])

    def explain(self, program: str, *options: str) -> None:
        (self.folder / "prog.c").write_text(program)
        page = self.folder / "prog.html"
        command = [minic, "explain", *options, "prog.c", "-o", str(page)]
        subprocess.run(command, cwd=self.folder, check=True)
        browser.open(page.as_uri())

    def test_pointing_at_a_line_lights_its_code(self) -> None:
        self.explain("int f(int a, int b) {\n  a = a * b;\n  return a;\n}\n", "-O0")
        browser.point(line("source", "a * b"))
        self.assertEqual(lit("ir"), ["a = a * b"])
        self.assertEqual(lit("asm"), ["imul rdi, rsi"])

    def test_an_instruction_and_a_register_say_what_they_do(self) -> None:
        self.explain("int f(int a, int b) { return a - b; }", "-O0")
        browser.point(line("asm", "sub"))
        self.assertEqual(texts("#says"), ["Subtracts rsi from rdi."])
        browser.point(having("#asm .register", "rsi"))
        self.assertIn("rsi carries argument 2 of a call", texts("#says")[0])
        browser.point(having("#asm .scratch", "rax"))
        self.assertIn("rax carries a function's result", texts("#says")[0])
        browser.click(line("asm", "mov rax"))
        browser.press("ArrowUp")
        self.assertEqual(texts("#says"), ["Subtracts rsi from rdi."])

    def test_a_box_shows_the_bytes(self) -> None:
        self.explain("int f(int a) { return a; }")
        after = f"getComputedStyle({line('asm', 'ret')}, '::after').content"
        self.assertEqual(browser.ask(after), "none")
        browser.click("$('#bytes')")
        self.assertEqual(browser.ask(after), '"3: c3"')
        browser.press(" ")
        self.assertEqual(browser.ask(after), "none")

    def test_the_code_has_room_in_any_window(self) -> None:
        self.explain((EXAMPLES / "sieve.c").read_text())
        for window in [(1280, 720, 1), (1280, 720, 2), (390, 844, 1)]:
            with self.subTest(window):
                browser.resize(*window)
                browser.reload()
                self.assertTrue(in_sight("[aria-current=true]"))
                self.assertGreater(min(each(".code", "it.clientHeight")), 160)
                self.assertGreater(min(each(".code", "it.clientWidth")), 160)
                self.assertTrue(browser.ask("$('html').scrollWidth <= innerWidth"))
                browser.point("$('.home')")
                self.assertTrue(in_sight(".home"))

    def test_the_chart_is_as_large_as_the_code(self) -> None:
        self.explain(QUEENS)
        sizes = each(".bar, .column, .line", "parseFloat(getComputedStyle(it).fontSize)")
        self.assertGreater(min(sizes), 13)

    def test_the_address_keeps_the_function_and_the_pass(self) -> None:
        self.explain(QUEENS, "-fno-inline")
        browser.click(having("nav button", "licm"))
        browser.ask("$('select').focus()")
        browser.press("m")
        browser.click(having("nav button", "gen_ir"))
        browser.reload()
        self.assertEqual(shown(), ["main()", "main:", "gen_ir"])
        browser.open("about:blank")
        browser.back()
        self.assertEqual(shown(), ["main()", "main:", "gen_ir"])
        browser.back()
        self.assertEqual(shown(), ["place()", "place:", "licm"])
        browser.open((self.folder / "prog.html").as_uri() + "#function=gone&pass=%")
        self.assertEqual(shown(), ["place()", "place:", "result"])

    def test_the_address_tells_the_runs_of_one_pass_apart(self) -> None:
        self.explain((EXAMPLES / "sieve.c").read_text())
        passes = texts("nav button")
        again = next(at for at, name in enumerate(passes) if name in passes[:at])
        browser.click(f"$$('nav button')[{again}]")
        browser.reload()
        self.assertEqual(each("nav button", "it.ariaCurrent").index("true"), again)

    def test_the_arrows_show_each_change_wherever_the_last_click_was(self) -> None:
        calls = "".join(f"  g({number});\n" for number in range(60))
        self.explain(f"void g(int);\nint f(int a) {{\n{calls}  return a + 2 * 3;\n}}\n")
        for clicked in [line("source", "g(0)"), line("ir", "g(0)")]:
            browser.click(having("nav button", "gen_ir"))
            browser.click(clicked)
            for _ in texts("nav button")[2:]:
                browser.press("ArrowRight")
                self.assertTrue(in_sight(".added, .removed"), shown())
                browser.point("$('h1')")
                self.assertTrue(in_sight(".added, .removed"), shown())

    def test_the_arrows_leave_the_menu_alone(self) -> None:
        self.explain(QUEENS, "-fno-inline")
        browser.press("Tab")
        browser.press("m")
        browser.press("ArrowLeft")
        self.assertEqual(shown(), ["main()", "main:", texts("nav button")[-2]])
        browser.press("ArrowUp")
        self.assertEqual(shown()[0], "main()")
        self.assertEqual(texts(":focus"), ["int main(void) {"])

    def test_a_line_of_another_function_says_so_and_a_click_moves_nothing(self) -> None:
        self.explain(QUEENS, "-fno-inline")
        other = line("source", "printf")
        before = browser.point(other)
        self.assertEqual(texts("#source-note"), ["click to show main()"])
        self.assertEqual(texts(".elsewhere.lit"), [browser.ask(f"{other}.textContent.trim()")])
        panes = each("section", "it.getBoundingClientRect().toJSON()")
        browser.click(other)
        self.assertEqual(shown()[:2], ["main()", "main:"])
        self.assertEqual(texts("#source-note"), [""])
        self.assertIn("call printf", " ".join(lit("ir")))
        self.assertEqual(each("section", "it.getBoundingClientRect().toJSON()"), panes)
        self.assertEqual(browser.point(other), before)

    def test_only_a_click_or_an_arrow_changes_the_function(self) -> None:
        self.explain(QUEENS, "-fno-inline")
        browser.click(line("source", "printf"))
        browser.back()
        self.assertEqual(shown()[0], "place()")
        browser.click(line("source", "printf"))
        self.assertEqual(shown()[0], "main()")
        for _ in range(60):
            browser.press("Tab")
            self.assertEqual(shown()[0], "main()")

    def test_a_clicked_line_stays_lit_when_a_pass_is_chosen(self) -> None:
        self.explain(NESTED)
        for pane in ["source", "asm"]:
            browser.click(having("nav button", "result"))
            browser.click(line(pane, "ret"))
            browser.click(having("nav button", "gen_ir"))
            self.assertEqual(lit("ir"), ["return sum"])

    def test_the_bar_of_passes_opens_at_its_start(self) -> None:
        self.explain((EXAMPLES / "sieve.c").read_text())
        self.assertTrue(browser.ask("$('nav').scrollWidth > $('nav').clientWidth"))
        self.assertTrue(in_sight("nav button") and in_sight("[aria-current=true]"))

    def test_a_key_leads_to_each_change(self) -> None:
        self.explain("void g(int);\nvoid f(void) { g(2 * 3); g(0); g(1); g(4 * 5); }")
        browser.click(having("nav button", "fold"))
        for key, text in [("n", "2 * 3"), ("n", "4 * 5"), ("n", "2 * 3"), ("p", "4 * 5")]:
            browser.press(key)
            self.assertIn(text, texts(":focus")[0])

    def test_a_bar_has_room_for_its_name(self) -> None:
        self.explain("int f(int a) {\n" + "  a = a * a + a * a;\n" * 60 + "  return a;\n}", "-O0")
        self.assertIn("t.110", texts(".bar"))
        cut = each(".bar", "it.scrollWidth > it.clientWidth ? it.textContent : ''")
        self.assertEqual([name for name in cut if name.startswith("t.")], [])

    def test_the_chart_keeps_its_names_in_sight(self) -> None:
        names = [f"v{number}" for number in range(30)]
        body = "".join(f"  int {name} = g();\n" for name in names)
        self.explain(f"int g(void);\nint f(void) {{\n{body}  return {'+'.join(names)};\n}}", "-O0")
        self.assertIn("[rbp-104]", texts(".lane > b"))
        self.assertEqual(set(each(".lane > b", "it.scrollWidth - it.clientWidth")), {0})
        browser.ask("$('#chart').scrollTo(600, 40)")
        seen = """document.elementsFromPoint(it.getBoundingClientRect().x + 4,
            it.getBoundingClientRect().y + 4)[0] === it ? it.textContent : ''"""
        self.assertIn("v2", each(".bar span", seen))
        self.assertIn("20", each(".column span", seen))

    def test_the_source_keeps_its_backslashes(self) -> None:
        lines = ["\\", "#define TWICE(n) \\", "\\", "  (2 * \\", "   (n)) \\", "", "\\", "\\"]
        lines += ["int f(int a) { \\", "  return TWICE(a);", "}"]
        self.explain("\n".join(lines))
        self.assertEqual(each("#source .line", "it.textContent"), lines)
        numbers = each("#source .line", "Number(it.dataset.number)")
        self.assertEqual(numbers, list(range(1, len(lines) + 1)))
        browser.point(line("ir", "return"))
        self.assertEqual(lit("source"), ["return TWICE(a);"])

    def test_what_leaves_a_loop_is_marked_and_not_the_label(self) -> None:
        program = (EXAMPLES / "licm.c").read_text()
        for invariant, count in [("width * height", 1), ("(width * height ^ n) * n", 3)]:
            self.explain(program.replace("+= width * height", f"+= {invariant}"))
            browser.click(having("nav button", "licm"))
            self.assertEqual(texts(".added"), texts(".removed"))
            self.assertEqual(len(texts(".added")), count)
            self.assertIn("width * height", texts(".added")[0])

    def test_a_fused_instruction_lights_with_each_of_its_lines(self) -> None:
        self.explain(FUSED)
        for text in ["v = *p", "s += v"]:
            browser.point(line("source", text))
            self.assertEqual([it.split()[0] for it in lit("asm")], ["addsd"])
        browser.point(line("asm", "addsd"))
        self.assertEqual(lit("source"), ["double v = *p;", "s += v;"])
        self.assertEqual(len(texts("#ir .exact")), 2)

    def test_a_vector_instruction_lights_its_statement(self) -> None:
        self.explain((EXAMPLES / "vectorise.c").read_text())
        browser.point(line("asm", "paddd"))
        self.assertEqual(lit("source"), ["to[i] += from[i];"])
        for text, purpose in [("jbe", "enough rounds"), ("jb ", "overlap"), ("jne", "at once")]:
            browser.point(line("asm", text))
            self.assertIn(purpose, texts("#says")[0])

    def test_changed_lines_light_too_and_their_count_is_whole(self) -> None:
        self.explain((EXAMPLES / "vectorise.c").read_text())
        for name, pane, kind in [("vectorise", "asm", ".added"), ("invert", "ir", ".removed")]:
            browser.click(having("nav button", name))
            colour = f"getComputedStyle($('#{pane} {kind}')).backgroundColor"
            before = browser.ask(colour)
            browser.point(f"$('#{pane} {kind}')")
            self.assertNotEqual(browser.ask(colour), before)
            self.assertEqual(each(f"#{pane}-note", "it.scrollWidth - it.clientWidth"), [0])

    def test_a_wrapped_line_keeps_its_indentation(self) -> None:
        self.explain("int f(int a) {\n        return " + "a + " * 30 + "a;\n}")
        lefts = f"[...{line('source', 'return')}.children].flatMap(it => [...it.getClientRects()])"
        _, word, *others = browser.ask(f"{lefts}.map(it => it.left)")
        self.assertGreater(min(others), word)

    def test_each_register_can_be_read_on_a_lit_line(self) -> None:
        self.explain((EXAMPLES / "spill.c").read_text(), "-O0")
        luminance = """(colour => {
            const canvas = new OffscreenCanvas(1, 1).getContext("2d");
            canvas.fillStyle = colour;
            canvas.fillRect(0, 0, 1, 1);
            const [r, g, b] = canvas.getImageData(0, 0, 1, 1).data;
            const linear = part => ((part / 255 + 0.055) / 1.055) ** 2.4;
            return 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
        })"""
        inks = set(each("#asm .register", f"{luminance}(getComputedStyle(it).color)"))
        self.assertGreaterEqual(len(inks), 8)
        self.assertGreater(browser.ask(f"{luminance}('#ffd95e')") / max(inks), 4.5)

    def test_a_spilled_parameter_lights_its_store(self) -> None:
        self.explain("int f(int a, int b) { return a * a + b; }", "-O0", "--regs", "1")
        browser.point(having(".home", "b : int"))
        self.assertEqual(lit("asm")[0], "mov [rbp-8], rsi")

    def test_a_value_that_is_fused_away_has_no_home(self) -> None:
        self.explain(FUSED)
        self.assertIn("v : double → nowhere", texts(".home code"))
        self.assertEqual(sorted(set(texts(".bar"))), ["p", "s"])
        self.explain(FUSED, "-fno-fuse")
        self.assertIn("v", texts(".bar"))
        self.explain("void bump(int *p) {\n  int a = *p;\n  int b = a + 1;\n  *p = b;\n}\n")
        self.assertEqual(texts(".bar"), ["p"])

    def test_the_legend_explains_the_homes_of_fib(self) -> None:
        self.explain("int fib(int n) { if (n < 2) return n; return fib(n-1) + fib(n-2); }", "-O0")
        self.assertFalse(in_sight("#legend dt"))
        browser.ask("$('[popovertarget]').focus()")
        browser.press(" ")
        self.assertTrue(in_sight("#legend dt"))
        self.assertIn("Across 0.5 calls, weight 3.5 stays and weight 1 is spilled", texts("dd")[-1])
        spilled, kept = texts(".home")[:2]
        self.assertRegex(kept, r"^n : int → register.*weight 3\.5\b.*\b0\.5\b")
        self.assertRegex(spilled, r"spill slot.*weight 1\b.*\b0\.5\b")
        browser.press("Escape")
        self.assertFalse(in_sight("#legend dt"))
        browser.click("$('[popovertarget]')")
        browser.click(having("button", "close"))
        self.assertFalse(in_sight("#legend dt"))

    def test_the_legend_lists_the_steps_of_a_textbook_allocator(self) -> None:
        self.explain(FUSED, "--allocator", "colouring")
        browser.ask("$('[popovertarget]').focus()")
        browser.press(" ")
        self.assertTrue(in_sight("#allocation"))
        self.assertRegex(texts("#allocation")[0], r"(?s)^simplify +s .*\nselect +s ")

    def test_the_flow_graph_is_linked_to_the_other_panes(self) -> None:
        self.explain(NESTED, "-O0")
        edges = sorted(each(".edge", "it.dataset.edge"))
        self.assertEqual(edges, ["0-1", "1-2", "1-7", "2-3", "3-4", "3-6", "4-5", "5-3", "6-1"])
        browser.point(line("source", "sum += i"))
        self.assertEqual(texts(".block.lit"), ["B4"])
        browser.click(having(".block", "B6"))
        browser.press("ArrowDown")
        self.assertIn("return sum;", lit("source"))
        self.assertEqual(lit("ir")[1:], ["return sum"])
        self.assertEqual(lit("asm")[-1], "ret")

    def test_a_flow_graph_can_be_too_large(self) -> None:
        self.explain("int f(int a) {" + " if (a) a--;" * 300 + " return a; }", "-O0")
        self.assertEqual(texts("#graph-note, .block"), ["too large"])

    def test_each_loop_frames_its_blocks_and_no_others(self) -> None:
        framed = """$$('.loop rect').map(it => it.getBBox()).map(frame => $$('.block')
            .filter(it => it.getBBox().y > frame.y && it.getBBox().y < frame.y + frame.height)
            .map(it => Number(it.dataset.block)))"""
        self.explain(NESTED, "-O0")
        self.assertEqual(texts(".loop"), ["loop B1", "loop B3"])
        self.assertEqual(browser.ask(framed), [[1, 2, 3, 4, 5, 6], [3, 4, 5]])
        self.assertEqual(sorted(each(".back", "it.dataset.edge")), ["5-3", "6-1"])
        browser.point(having(".loop text", "B3"))
        self.assertEqual(lit("source"), ["for (int i = 0; i < n; i++)", "sum += i;"])
        # The `return` stands in the midst of the loop's code, but is no part of the loop.
        self.explain("int f(int n) { while (n--) if (n == 7) return 1; return 0; }", "-O0")
        self.assertEqual(browser.ask(framed), [[1, 2, 4]])
        self.explain("int f(int n) { if (n) goto b; a: n--; b: if (n) goto a; return n; }", "-O0")
        self.assertEqual(texts(".loop, .back"), [], "a cycle with two ways in is no loop")

    def test_the_flow_graph_follows_the_passes(self) -> None:
        self.explain((EXAMPLES / "licm.c").read_text())
        for name, is_in_loop in [("gen_ir", True), ("licm", False), ("result", False)]:
            browser.click(having("nav button", name))
            browser.point("$('.loop text')")
            self.assertEqual("width * height" in " ".join(lit("ir")), is_in_loop, name)
            self.assertEqual(len(texts(".block.changed")), int(name == "licm"))
            self.assertRegex(lit("ir")[0], r"^L\d+:$")
        browser.click(having("nav button", "gen_ir"))
        browser.point(line("ir", "sum = 0"))
        self.assertEqual(texts(".block.exact"), ["B0 entry"])

    def test_the_allocator_adds_no_blocks(self) -> None:
        self.explain(QUEENS, "-O0")
        final = each(".edge", "it.dataset.edge")
        browser.press("ArrowLeft")
        self.assertEqual(each(".edge", "it.dataset.edge"), final)


if __name__ == "__main__":
    minic = str(Path(sys.argv.pop(1)).resolve())
    browser = Browser(find() or sys.exit(77))
    each, texts, lit, in_sight = browser.each, browser.texts, browser.lit, browser.in_sight
    signal.alarm(1200)  # Only so that a browser that hangs does not hold up the tests for ever.
    try:
        unittest.main()
    finally:
        browser.close()
