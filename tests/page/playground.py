#!/usr/bin/env python3
"""Uses the playground in a browser. `make test-playground` runs this.

    tests/page/playground.py playground.html [--firefox] [-k PART_OF_A_NAME]
"""

import base64
import json
import shutil
import signal
import sys
import unittest
import zlib
from pathlib import Path

import firefox
from browser import Browser, find
from reader import having, line

TWO = "int twice(int n) {\n  return n + n;\n}\nint main(void) {\n  return twice(21);\n}\n"


def wait() -> None:
    """Until the page has had its answers."""
    while not browser.ask("!!$('#editor[aria-busy]') && !$('[aria-busy=true]')"):
        assert not isinstance(browser, Browser) or not browser.errors, browser.errors
        browser.settle()
    browser.settle()


def write(program: str) -> None:
    browser.ask("$('#text').focus()")
    browser.press("Control+a")
    browser.insert(program)
    wait()


def press(*keys: str) -> None:
    for key in keys:
        browser.press(key)
    wait()


def click(label: str) -> None:
    """Clicks the button that has this word on it, or as its title."""
    is_meant = f"it.checkVisibility() && [it.textContent, it.title.split(' (')[0]].includes({label!r})"
    browser.click(f"$$('button').find(it => {is_meant})")
    wait()


def choose(menu: str, option: str) -> None:
    """A headless browser does not draw an open menu, so this does what choosing from one would."""
    browser.ask(f"{having(f'#{menu} option', option)}.selected = true")
    browser.ask(f"$('#{menu}').dispatchEvent(new Event('change', {{bubbles: true}}))")
    wait()


def fill(selector: str, text: str) -> None:
    browser.click(f"$({selector!r})")
    browser.insert(text)
    wait()


def open_panes() -> list[str]:
    return list(each("section:not([hidden]) h2", "it.firstChild.textContent.trim()"))


def text() -> str:
    return str(browser.ask("$('#text').value"))


class Playground(unittest.TestCase):
    def setUp(self) -> None:
        if isinstance(browser, Browser):
            browser.errors.clear()
        browser.resize(1280, 720)
        browser.ask("location.protocol === 'file:' && localStorage.clear()")
        browser.open("about:blank")
        browser.open(page.as_uri())
        wait()

    def tearDown(self) -> None:
        if isinstance(browser, Browser):
            self.assertEqual(browser.errors, [])

    def chromium(self) -> Browser:
        """For what only its protocol can do."""
        if not isinstance(browser, Browser):
            self.skipTest("only in Chromium")
        return browser


class Editing(Playground):
    def test_the_page_is_small_and_asks_for_nothing(self) -> None:
        self.assertLess(page.stat().st_size, 2_000_000)
        self.assertIn("default-src 'none'", browser.ask("$('[http-equiv]').content"))
        self.assertEqual(browser.ask("performance.getEntriesByType('resource').length"), 0)

    def test_the_assembly_follows_each_key_and_undo(self) -> None:
        write("int main(void) { return 4; }")
        press("ArrowLeft", "ArrowLeft", "ArrowLeft", "2")
        self.assertIn("mov rdi, 42", texts("#asm .line"))
        press("Control+z")
        self.assertIn("mov rdi, 4", texts("#asm .line"))

    def test_the_mouse_and_the_caret_light_the_code(self) -> None:
        write(TWO)
        browser.click(line("source", "n + n"))
        self.assertEqual(texts("#asm .label"), ["twice:"])
        self.assertIn("add rdi, rdi", lit("asm"))
        press("ArrowDown", "ArrowDown", "ArrowDown")
        self.assertIn("call twice", lit("asm"))
        browser.point(line("asm", "push rbp"))
        self.assertEqual(lit("source"), ["int main(void) {"])
        self.assertEqual(each("#source .line", "it.dataset.number")[-1], "7")
        self.assertEqual(texts("#source .keyword"), ["return", "return"])

    def test_a_message_stands_at_its_line_and_the_last_result_stays(self) -> None:
        write(TWO)
        press("Control+a")
        good = texts("#asm .line")
        write("#define A \\\n  1\n#line 70\nint f(int *p) {\n#warning hm\n  return q;\n}\n")
        marks = each("[data-severity]", "[it.dataset.number, it.dataset.severity]")
        self.assertEqual(marks, [["5", "warning"], ["6", "error"]])
        self.assertIn("'q'", each("[data-severity=error]", "it.dataset.message")[0])
        self.assertIn("prog.c:72:10: error", texts("#messages")[0])
        self.assertEqual(texts("#asm .line"), good)
        self.assertIn("stale", browser.ask("getComputedStyle($('#asm-note'), '::before').content"))
        write(TWO)
        self.assertEqual(texts(".stale, [data-severity], #messages-pane:not([hidden])"), [])

    def test_the_editor_indents(self) -> None:
        write("void f(void) {")
        press("Enter", "{", "Enter", ";", "Enter", "}", "Enter", "}")
        whole = "void f(void) {\n    {\n        ;\n    }\n}"
        self.assertEqual(text(), whole)
        press("Control+a", "Tab")
        self.assertEqual(text(), "\n".join("    " + it for it in whole.split("\n")))
        press("Shift+Tab", "Escape", "Tab")
        self.assertEqual(text(), whole)
        self.assertEqual(texts("#text:focus"), [])

    def test_many_lines_at_once_are_one_edit(self) -> None:
        write("int a;\n" * 300)
        browser.ask("window.draws = 0")
        count = "new MutationObserver(all => window.draws += all.filter(it => it.removedNodes.length).length)"
        browser.ask(f"{count}.observe($('#source'), {{childList: true}})")
        press("Control+a", "Tab")
        self.assertEqual(browser.ask("window.draws"), 1)

    def test_an_input_method_composes_in_place(self) -> None:
        write('char *s = "";')
        press("ArrowLeft", "ArrowLeft")
        for draft in ["に", "にほ", "にほん"]:
            self.chromium().call("Input.imeSetComposition", text=draft, selectionStart=1, selectionEnd=1)
            wait()
        browser.insert("日本")
        wait()
        self.assertEqual([text()], texts("#source .line"))
        self.assertEqual(text(), 'char *s = "日本";')


class Stages(Playground):
    def test_it_opens_calm(self) -> None:
        self.assertEqual(open_panes(), ["Source", "Assembly"])
        self.assertFalse(browser.ask("$('nav').checkVisibility()"))
        self.assertIn("call printf", texts("#asm .line"))

    def test_each_stage_is_linked_to_the_source(self) -> None:
        write("int f(int n) {\n  int s = 0;\n  while (n)\n    s += n--;\n  return s;\n}\n")
        for title, pane, text, source in [
            ("Tokens", "tokens", "while", "while (n)"),
            ("Parser", "parser", "take return", "return s;"),
            ("Tree", "tree", "Return", "return s;"),
            ("Scopes", "scopes", "local", "int s = 0;"),
            ("IR", "ir", "s = 0", "int s = 0;"),
            ("SSA", "ssa", "return s₁", "return s;"),
            ("Data flow", "rounds", "return s", "return s;"),
        ]:
            with self.subTest(title):
                click(title)
                browser.point(line(pane, text))
                self.assertEqual(lit("source"), [source])
                browser.point(line("source", source))
                self.assertIn(text, " ".join(lit(pane)))
                click(title)

    def test_the_rounds_are_those_of_the_chosen_analysis(self) -> None:
        click("Data flow")
        self.assertIn("round 2:", texts("#rounds .line"))
        choose("analysis", "dominators")
        self.assertIn("dominator tree:", texts("#rounds .line"))

    def test_the_level_a_pass_and_the_allocator_can_be_switched(self) -> None:
        write("int f(int a, int b) { return a * a + b + 2 * 3; }")
        choose("level", "-O2")
        self.assertIn("fold", texts("nav button"))
        click("Options")
        browser.click("$('[name=fold]')")
        choose("regs", "1 of")
        choose("allocator", "linear scan")
        click("close")
        self.assertNotIn("fold", texts("nav button"))
        self.assertIn("[rbp-8]", " ".join(texts("#asm .line")))
        click("Homes")
        click("why?")
        self.assertEqual(texts("#legend div:not([hidden]) h3"), ["How linear scan chooses homes"])

    def test_it_takes_a_snippet_a_lab_or_assembly(self) -> None:
        for language, program, code in [("snippet", "1+2", "add rdi, rsi"), ("Lab", "x = a * b", "imul r10, rsi")]:
            choose("language", language)
            write(program)
            self.assertIn(code, texts("#asm .line"))
        choose("language", "Assembly")
        write("main:\n  negq %rax\n")
        self.assertEqual(texts("#says"), [""])
        press("ArrowUp")
        self.assertEqual(texts("#says"), ["Changes the sign of rax."])
        write("main:\n  mov [rax], [rbx]\n")
        self.assertEqual(each("[data-severity=error]", "it.dataset.number"), ["2"])

    def test_the_code_has_room_in_any_window(self) -> None:
        for title in ["IR", "Flow", "Live ranges", "Homes"]:
            click(title)
        for window in [(1280, 720, 1), (1280, 720, 2), (390, 844, 1)]:
            with self.subTest(window):
                self.chromium().resize(*window)
                self.assertGreater(min(each("#editor, #asm", "it.clientHeight")), 140)
                self.assertTrue(browser.ask("$('html').scrollWidth <= innerWidth"))
                browser.point("$('.home')")
                self.assertTrue(in_sight(".home"))
                click("Run")
                self.assertTrue(in_sight("#output"))


def program(body: str) -> str:
    headers = "".join(f"#include <{name}.h>\n" for name in ["stdio", "stdlib"])
    return f"{headers}int main(int argc, char **argv) {{\n{body}\n}}\n"


class Running(Playground):
    def test_output_stays_text(self) -> None:
        write(program('puts("</pre><b id=x>é</b>"); for (char *s = "日"; *s;) putchar(*s++); return 3;'))
        press("Control+Enter")
        self.assertEqual(texts("#output, #status, #x"), ["exit status 3", "</pre><b id=x>é</b>\n日"])

    def test_a_program_has_input_arguments_and_files(self) -> None:
        write(
            program(
                """int a, b;
                scanf("%d", &a);
                fscanf(fopen("./data.txt", "r"), "%d", &b);
                FILE *out = fopen("first", "w+");
                fprintf(out, "%d %s", a + b, argv[2]);
                fseek(out, 1, SEEK_SET);
                putchar(fgetc(out));
                rename("first", "sum.txt");
                if (!fopen("first", "r")) perror("first");"""
            )
        )
        click("Input")
        fill("#arguments", 'one "two words"')
        fill("#stdin", "40")
        click("add a file")
        browser.insert("2")
        click("Run")
        self.assertIn("2first: No such file or directory", texts("#output")[0])
        self.assertEqual(texts("#written summary, #written pre"), ["wrote sum.txt", "42 two words"])

    def test_a_lab_takes_its_inputs_as_arguments(self) -> None:
        choose("language", "Lab")
        write("x = a * 2")
        fill("#arguments", "a=21")
        click("Run")
        self.assertIn("x = 42", texts("#output")[0])

    def test_a_fault_is_reported_at_its_line(self) -> None:
        write(program("int *p = malloc(4);\nfree(p);\nreturn *p;"))
        choose("level", "-O2")
        click("Run")
        self.assertIn("use after free", texts("#output")[0])
        self.assertEqual(each("[data-severity=error]", "it.dataset.number"), ["6"])

    def test_stop_ends_an_endless_loop(self) -> None:
        for body, sign in [('printf("hi"); for (;;);', "hi"), ("for (;;) putchar(120);", "left out")]:
            write(program(body))
            browser.click("$('#run')")
            while sign not in texts("#output")[0]:
                browser.settle()
            click("Stop")
            self.assertEqual(texts("#status"), ["stopped"])
        write(program("return 5;"))
        click("Run")
        self.assertEqual(texts("#status"), ["exit status 5"])

    def test_what_is_too_much_for_a_browser_gets_a_message(self) -> None:
        for body in ["(" * 3000 + "1" + ")" * 3000, "+".join(["argc"] * 10_000)]:
            write(program(f"return {body};"))
            self.assertIn("too complex for a browser", texts("#messages")[0])
        write(program("return !malloc(1UL << 33) + !malloc(2000000000);"))
        click("Run")
        self.assertEqual(texts("#status"), ["exit status 2"])


def cells(selector: str) -> list[str]:
    """As `place name value`."""
    return list(each(selector, "[...it.children].map(it => it.textContent).join(' ')"))


class Stepping(Playground):
    def test_it_starts_at_main_and_ends_with_an_edit(self) -> None:
        write(TWO)
        click("Step")
        self.assertEqual(texts(".current"), ["int main(void) {", "push rbp"])
        self.assertIn("Next: Lowers rsp by 8", texts("#says")[0])
        self.assertEqual(cells("#stack .cell"), ["stack-8 the return address the library"])
        self.assertIn("rbx  ?", cells(".unset"))
        write(TWO + " ")
        self.assertEqual(texts(".current, .stepping"), [])
        self.assertNotIn("Stack", open_panes())

    def test_each_move_goes_forwards_and_backwards(self) -> None:
        write(TWO)
        click("Step")
        for label, key, source, instruction in [
            ("Instruction", "i", "int main(void) {", "mov rbp, rsp"),
            ("Line", "l", "return twice(21);", "mov rdi, 21"),
            ("Line", "l", "return n + n;", "add rdi, rdi"),
            ("Out", "u", "return twice(21);", "mov rdi, rax"),
            ("Back an instruction", "I", "return n + n;", "ret"),
            ("Back to the call", "U", "return twice(21);", "call twice"),
            ("Back a line", "L", "return twice(21);", "mov rdi, 21"),
            ("Back over calls", "O", "int main(void) {", "push rbp"),
        ]:
            before = texts("#status")[0].removeprefix("at step ")
            press(key)
            self.assertEqual(texts(".current"), [source, instruction], key)
            browser.ask(f"window.go({before})")
            click(label)
            self.assertEqual(texts(".current"), [source, instruction], label)
        press("o", "o")
        self.assertIn("ends with status 42", texts("#status")[0])

    def test_a_click_goes_to_a_line_and_what_has_changed_is_marked(self) -> None:
        write(program('int a[2], n = 7;\nputs("one");\na[0] = n;\nreturn a[0] + n;'))
        click("Step")
        for number, printed in [(6, "one"), (5, ""), (6, "one")]:
            browser.click(f"$$('#source .line')[{number - 1}]", left=10)
            wait()
            self.assertEqual(each("#source .current", "it.dataset.number"), [str(number)])
            self.assertEqual(texts("#output"), [printed])
        self.assertIn("r12 n 7", cells("#registers .cell"))
        press("l")
        self.assertEqual([it.split("] ", 1)[1] for it in cells("#stack .fresh")], ["a[0] 7"])
        self.assertIn("a[1] ?", [it.split("] ", 1)[1] for it in cells("#stack .unset")])

    def test_a_key_goes_to_the_line_with_the_caret(self) -> None:
        write(TWO)
        click("Step")
        browser.click(line("source", "n + n"))
        self.assertEqual(texts("#asm .current, #says")[0], "push rbp")
        self.assertIn("Next:", texts("#says")[0])
        press("Escape", "c")
        self.assertEqual([text(), texts("#source .current")], [TWO, ["return n + n;"]])

    def test_a_report_leads_to_the_step_at_fault(self) -> None:
        choose("language", "Assembly")
        write(".global main\nmain:\n  pushq $7\n  movl $0, %eax\n  ret\n")
        click("Run")
        click("go to the step at fault")
        self.assertEqual(texts(".current, #status"), ["ret", "This instruction is at fault."])
        self.assertEqual(cells("#stack .cell")[-1], "stack-16  7")
        self.assertIn("'ret' would go to a wrong place", texts("#output")[0])

    def test_stop_ends_a_move_that_never_would(self) -> None:
        write(program("for (;;);"))
        click("Step")
        for _ in range(3):
            browser.press("e")
        click("Stop")
        self.assertEqual(texts("#status"), ["stopped, and still at step 0"])
        press("i")
        self.assertEqual(texts("#status"), ["at step 1"])


# As the first release stored it. Each later one must open this, whole.
VERSION_1 = {
    "version": 1,
    "text": '#include "k.h"\nint f(void) { return 0; }\nint g(int a) { return a * K * 2; }',
    "language": "c",
    "level": "-O2",
    "passes": {"strength": False},
    "regs": "3",
    "allocator": "colouring",
    "arguments": "a b",
    "stdin": "7",
    "files": [["k.h", "#define K (2 + 2)"]],
    "views": ["ir", "rounds", "inputs"],
    "analysis": "reaching",
    "bytes": True,
    "function": "g",
    "pass": "fold",
}


def work() -> object:
    return json.loads(browser.ask("JSON.stringify({version: 1, ...window.currentWork()})"))


class Keeping(Playground):
    def test_a_draft_survives_a_reload_and_an_example(self) -> None:
        write(TWO)
        click("IR")
        browser.reload()
        wait()
        self.assertEqual([text(), open_panes()], [TWO, ["Source", "IR", "Assembly"]])
        choose("programs", "queens.c")
        self.assertIn("eight queens", text())
        write("int edited;")
        self.assertEqual(texts("#drafts option"), ["int edited;", "int twice(int n) {"])
        choose("programs", "int twice")
        self.assertEqual(text(), TWO)
        choose("programs", "lab.tac")
        self.assertEqual(texts("#language :checked, #messages"), ["Lab", ""])
        click("Run")
        self.assertIn("sum = 216", texts("#output")[0])
        write("goto")
        choose("programs", "queens.c")
        choose("programs", "goto")
        self.assertEqual(texts("#asm .line, #function option"), [])

    def test_a_link_holds_all_and_loses_no_draft(self) -> None:
        packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(VERSION_1).encode()))
        write(TWO)
        browser.open(f"{page.as_uri()}#work={packed.decode().rstrip('=')}")
        wait()
        self.assertEqual(work(), VERSION_1)
        click("Share")
        link = browser.ask("$('#link').value")
        click("close")
        write("int edited;")
        browser.reload()
        wait()
        self.assertEqual(text(), "int edited;")
        browser.open("about:blank")
        browser.open(link)
        wait()
        self.assertEqual(work(), VERSION_1)
        self.assertEqual(texts("#drafts option"), ["int edited;", "int twice(int n) {"])
        browser.open(link[:-20])
        wait()
        self.assertIn("cut short", texts("#notice")[0])

    def test_a_draft_of_the_first_release_opens_and_a_later_one_is_left_alone(self) -> None:
        browser.ask(f"localStorage['minic-draft-1'] = {json.dumps(json.dumps(VERSION_1))}")
        browser.reload()
        wait()
        self.assertEqual(work(), VERSION_1)
        browser.ask("""localStorage['minic-draft-2'] = '{"version": 2}'""")
        browser.reload()
        self.assertIn("needs a newer playground", texts("#notice")[0])
        write(TWO)
        self.assertEqual(browser.ask("localStorage.length"), 3)


if __name__ == "__main__":
    page = Path(sys.argv.pop(1)).resolve()
    browser: Browser | firefox.Firefox
    if "--firefox" in sys.argv:
        sys.argv.remove("--firefox")
        found = next(filter(None, map(shutil.which, firefox.NAMES)), None)
        browser = firefox.Firefox(found or sys.exit("firefox is not installed"))
    else:
        browser = Browser(find() or sys.exit("chromium is not installed"))
    each, texts, lit, in_sight = browser.each, browser.texts, browser.lit, browser.in_sight
    signal.alarm(1200)  # Only so that a page that hangs does not hold up the tests for ever.
    try:
        unittest.main()
    finally:
        browser.close()
