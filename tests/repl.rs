//! The prompt, through a pipe and through a real pseudo-terminal.

mod binary;

use binary::Folder;

#[test]
fn piped_input_runs_without_prompts_or_colour() {
    let input = "6 * 7\n_ + 1\ndef f(x):\n    y = x\n\n    return y * 2\nf(4)\n1 / 0\n(1,\n 2)\nname = input()\nAda\nname\nif name:\n    'last'";
    let run = Folder::with(&[]).run_with_input(&["repl"], input);
    assert_eq!((run.status, &*run.out), (0, "42\n43\n8\n(1, 2)\n'Ada'\n'last'\n"));
    assert!(run.err.starts_with("Traceback") && run.err.ends_with("ZeroDivisionError: division by zero\n"));
}

#[test]
fn what_was_typed_has_source_and_help() {
    let typed = "import inspect\nclass A:\n    def f(self, n: int) -> str: pass\n\n";
    let ask = |last| Folder::with(&[]).run_with_input(&["repl"], &format!("{typed}{last}")).out;
    assert_eq!(ask("print(inspect.getsource(A.f))"), "    def f(self, n: int) -> str: pass\n\n");
    assert!(ask("print(inspect.getsource(A))").starts_with("class A:\n    def f"));
    assert!(ask("help(A)").contains("f(self, n: int) -> str"));
}

#[test]
fn the_prompt_follows_a_script_even_one_that_failed() {
    let run = Folder::with(&[("main.src", b"x = 5\nraise KeyError")])
        .run_with_input(&["-i", "main.src"], "x\nexit(3)\nx");
    assert_eq!((run.status, &*run.out), (3, "5\n"));
    assert_eq!(Folder::with(&[]).run_with_input(&["repl"], "exit\nprint('still here')").out, "");
}

#[test]
fn commands_show_code_time_and_storage() {
    let ask = |input| Folder::with(&[]).run_with_input(&["repl"], input).out;
    assert!(ask(":dis a is b").contains("IS_OP"));
    assert!(ask("def f(n): return -n\n\n:dis f").contains("LOAD_FAST"));
    assert!(ask("import time\n:time time.sleep(0.11)").ends_with("ms per run, over 1 run\n"));
    assert!(ask(":inspect 5").contains("immediate") && ask(":inspect b'a'").contains("cached\n"));
    let shown = ask("s = 'some_name'\nt = [s, s]\nh = hash(s)\nprint(h)\n:inspect s\n:inspect t");
    assert!(
        shown.contains(&format!("cached hash      {}\n", shown.lines().next().unwrap()))
            && shown.contains("interned")
    );
    assert!(shown.contains("type             list\nbases            object\nreference count  1\n"));
    assert!(
        ask("def f(a, *, b=2):\n    'Does things.'\n\nhelp(f)").contains("f(a, *, b=2)\n    Does things.")
    );
}

#[cfg(unix)]
mod terminal {
    use std::process::{Command, Stdio};

    use rexpect::session::{PtySession, spawn_command};

    use super::Folder;

    const UP: &str = "\x1B[A";

    struct Screen(PtySession);

    impl Screen {
        fn of(mut command: Command) -> Self {
            command.stdout(Stdio::inherit()).stderr(Stdio::inherit());
            Self(spawn_command(command, Some(20_000)).unwrap())
        }

        fn plain(folder: &Folder) -> Self {
            let mut command = folder.command(&[]);
            command.env("NO_COLOR", "1");
            let mut screen = Self::of(command);
            screen.expect(">>> ");
            screen
        }

        /// Waits for `text`, and gives what came before it.
        fn expect(&mut self, text: &str) -> String {
            self.0.exp_string(text).unwrap()
        }

        fn press(&mut self, keys: &str) {
            self.0.send(keys).unwrap();
            self.0.flush().unwrap();
        }

        /// Types a line, and waits for `answer` and then the prompt that follows.
        fn enter(&mut self, keys: &str, answer: &str, prompt: &str) {
            self.press(&format!("{keys}\r"));
            self.expect("\n");
            self.expect(answer);
            self.expect(prompt);
        }
    }

    #[test]
    fn blocks_are_indented_and_recalled_whole_in_a_later_session() {
        let folder = Folder::with(&[]);
        let mut screen = Screen::plain(&folder);
        for line in [
            "for n in (1, 2):",
            "if n == 1:",
            "print('odd' * 2)",
            "else:",
            "print('even' * 2)",
            "\x7Fprint(n * 111)",
        ] {
            screen.enter(line, "", "... ");
        }
        screen.enter("", "oddodd\r\n111\r\neveneven\r\n222", ">>> ");
        screen.press("\x04");
        screen.0.exp_eof().unwrap();

        let mut screen = Screen::plain(&folder);
        screen.enter(UP, "", "... ");
        screen.enter("", "oddodd\r\n111\r\neveneven\r\n222", ">>> ");
    }

    #[test]
    fn a_pasted_block_may_have_blank_lines() {
        let folder = Folder::with(&[]);
        let mut screen = Screen::plain(&folder);
        screen.enter(
            "\x1B[200~def f():\r    x = 500\r\r    return x + 55\r\rprint(f())\x1B[201~",
            "555",
            ">>> ",
        );
    }

    #[test]
    fn tab_completes_names_attributes_and_modules() {
        let folder = Folder::with(&[("local_module.py", b"print('loaded' * 2)")]);
        let mut screen = Screen::plain(&folder);
        screen.enter("greeting = 'hi'", "", ">>> ");
        screen.enter("greet\t.upp\t()", "'HI'", ">>> ");
        screen.enter("import local_m\t", "loadedloaded", ">>> ");
        screen.enter("from iterto\t import pairw\t; pairwise", "<class 'itertools.pairwise'>", ">>> ");
    }

    #[test]
    fn tab_completes_keys_and_after_literals() {
        let folder = Folder::with(&[]);
        let mut screen = Screen::plain(&folder);
        screen.enter("ages = {'Ada Lovelace': [36], 'Bo': 1}", "", ">>> ");
        screen.enter("ages['Ad\t[0].bit_l\t() + 100", "106", ">>> ");
        screen.enter("'a b'.upp\t()", "'A B'", ">>> ");
        screen.enter("[1, 2].cou\t(2) + 200", "201", ">>> ");
    }

    #[test]
    fn the_screen_shows_what_happened_and_bad_bytes_lose_nothing() {
        let folder = Folder::with(&[]);
        let mut screen = Screen::plain(&folder);
        screen.enter("print('un' + 'finished', end='')", "unfinished\r\n", ">>> ");
        screen.enter("kept = 1000", "", ">>> ");
        screen.enter("if kept:", "", "... ");
        screen.enter("pass", "", "... ");
        screen.enter("else:", "\x1B[A\r\x1B[K... else:", "... ");
        screen.press("\x03");
        screen.expect(">>> ");
        std::io::Write::write_all(&mut screen.0.writer, b"\xFF").unwrap();
        screen.press("");
        screen.expect("not UTF-8");
        screen.expect(">>> ");
        screen.enter("import sys; sys.ps1 = 'in' + '> '; kept + 1", "1001", "in> ");
        screen.enter("clear", "\x1B[2J", "in> ");
    }

    #[test]
    fn input_has_editing_history_and_completion() {
        let source = "import readline\n\
            readline.set_completer(lambda text, state: [text + 'ple', None][state])\n\
            readline.parse_and_bind('tab: complete')\n\
            while True: print(ascii(input('word: ').upper()))";
        let folder = Folder::with(&[]);
        let mut screen = Screen::of(folder.command(&["-c", source]));
        screen.expect("word: ");
        screen.enter("bx\x7Fd\x1B[Dc\x01a", "'ABCD'", "word: ");
        screen.enter(&format!("{UP}\x05é"), "'ABCD\\xc9'", "word: ");
        screen.enter("junk\x15an ap\t", "'AN APPLE'", "word: ");
        screen.enter("one\rtwo", "'TWO'", "word: ");
        screen.press("\x04");
        assert!(!screen.expect("EOFError").contains("readline._"));
    }

    #[test]
    fn ctrl_c_clears_the_line_or_stops_the_code_and_the_state_survives() {
        let folder = Folder::with(&[]);
        let mut screen = Screen::plain(&folder);
        screen.enter("kept = 1000", "", ">>> ");
        screen.press("kept = 0\x03");
        screen.expect("KeyboardInterrupt");
        screen.expect(">>> ");
        screen.enter("print('go' * 2); any(iter(bool, True))", "gogo", "\n");
        screen.press("\x03");
        screen.expect("KeyboardInterrupt");
        screen.expect(">>> ");
        screen.enter("kept + 1", "1001", ">>> ");
    }

    #[test]
    fn input_and_tracebacks_are_coloured_unless_no_color_is_set() {
        let folder = Folder::with(&[]);
        let mut screen = Screen::of(folder.command(&[]));
        screen.expect(">>> ");
        screen.press("not 'text'");
        screen.expect("\x1B[1;34mnot\x1B[0m \x1B[32m'text'\x1B[0m");

        Screen::of(folder.command(&["-c", "1 / 0"])).expect("\x1B[1;35mZeroDivisionError\x1B[0m");
        let mut command = folder.command(&["-c", "1 / 0"]);
        command.env("NO_COLOR", "1");
        assert!(!Screen::of(command).expect("ZeroDivisionError: division by zero").contains('\x1B'));
    }
}
