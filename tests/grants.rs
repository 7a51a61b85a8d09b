//! What the sandbox's flags grant, and that its paths mean what the system's do.

#![cfg(target_os = "linux")]

mod binary;

use std::fs;
use std::io::Write;
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, symlink};

use binary::Folder;

/// Prints what each expression gives, or the class of what it raises.
fn outcomes(folder: &Folder, options: &[&str], attempts: &[&str]) -> Vec<String> {
    let source = "import os, socket, subprocess, sys\nfor attempt in sys.argv[1:]:\n try: print(eval(attempt))\n \
        except Exception as error: print(type(error).__name__)";
    let run = folder.run(&[options, &["-c", source], attempts].concat());
    assert_eq!((run.status, &*run.err), (0, ""));
    run.out.lines().map(str::to_owned).collect()
}

fn assert_refused(options: &[&str], attempts: &[&str]) {
    let found = outcomes(&Folder::with(&[]), options, attempts);
    assert_eq!(found, vec!["PermissionError"; attempts.len()], "{attempts:#?}");
}

#[test]
fn processes_and_the_network_are_closed() {
    let attempts = [
        "subprocess.run(['true'])",
        "os.system('true')",
        "os.fork()",
        "os.execv('/bin/true', ['true'])",
        "os.posix_spawn('/bin/true', ['true'], {})",
        "os.kill(os.getpid(), 0)",
        "os.wait()",
        "os.pipe()",
        "os._exit(9)",
        "socket.socket()",
        "socket.socketpair()",
        "socket.gethostbyname('localhost')",
        "__import__('multiprocessing').Process().start()",
    ];
    assert_refused(&["--sandbox"], &attempts);
    let python = vm::Interpreter::builder().allow_everything().build().unwrap();
    python.exec("import os, socket, subprocess").unwrap();
    for attempt in attempts {
        assert_eq!(
            python.exec(attempt).unwrap_err().exception().unwrap().class,
            "PermissionError",
            "{attempt}"
        );
    }
}

#[test]
fn only_the_named_program_runs_and_only_as_the_host_set_it_up() {
    let attempts = [
        "subprocess.run(['cat'], input=b'piped', capture_output=True).stdout",
        "(it := subprocess.Popen(['cat'], stdin=-1), it.kill(), it.communicate(), it.returncode)[3]",
        "subprocess.check_output(['cat', '/proc/self/environ'])",
        "subprocess.check_output(['cat', 'note'], cwd='inner')",
    ];
    let folder = Folder::with(&[("inner/note", b"found")]);
    let found = outcomes(&folder, &["--allow-run", "cat", "--allow-read", "inner"], &attempts);
    assert_eq!(found, ["b'piped'", "-9", "b''", "b'found'"]);
    let attempts = [
        "subprocess.run(['true'])",
        "subprocess.run(['./cat'])",
        "subprocess.run('cat', shell=True)",
        "subprocess.run(['cat'], env={'LANG': 'C'})",
        "subprocess.run(['cat'], cwd='/')",
        "subprocess.run(['cat'], pass_fds=[3])",
        "subprocess.run(['cat'], user=0)",
        "subprocess.run(['cat'], preexec_fn=print)",
        "os.kill(0, 0)",
        "os.set_blocking(1, False)",
    ];
    assert_refused(&["--allow-run", "cat"], &attempts);
}

#[test]
fn a_child_writes_to_captured_output_and_ends_with_its_interpreter() {
    let python = vm::Interpreter::builder().allow_program("echo").allow_program("sleep").build().unwrap();
    python
        .exec(
            "import subprocess; subprocess.run(['echo', 'heard']); idle = subprocess.Popen(['sleep', '99'])",
        )
        .unwrap();
    assert_eq!(python.take_stdout(), "heard\n");
    let entry = std::path::PathBuf::from(format!("/proc/{}", python.eval::<u32>("idle.pid").unwrap()));
    assert!(entry.exists());
    drop(python);
    assert!(!entry.exists());
}

#[test]
fn only_the_named_port_is_reached() {
    let [granted, other] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [port, other_port] = [&granted, &other].map(|listener| listener.local_addr().unwrap().port());
    let server = std::thread::spawn(move || granted.accept().unwrap().0.write_all(b"hello").unwrap());
    let options = ["--allow-connect", &format!("localhost:{port}")];
    let attempt = format!("socket.create_connection(('localhost', {port})).recv(9)");
    assert_eq!(outcomes(&Folder::with(&[]), &options, &[&attempt]), ["b'hello'"]);
    server.join().unwrap();
    let attempts = [
        &format!("socket.create_connection(('localhost', {other_port}))"),
        &format!("socket.socket().sendto(b'x', socket.MSG_FASTOPEN, ('127.0.0.1', {other_port}))"),
        "socket.socket().bind(('127.0.0.1', 0))",
        "socket.socket().listen()",
        "socket.socket(type=socket.SOCK_DGRAM)",
        "socket.socket(socket.AF_UNIX)",
        "socket.socketpair()[0].connect('door')",
        "socket.send_fds(socket.socketpair()[0], [b'x'], [1])",
        "socket.socket().setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b'lo')",
    ];
    assert_refused(&options, &attempts);
    let serve = "socket.create_server(('127.0.0.1', 0)).getsockname()[0]";
    assert_eq!(outcomes(&Folder::with(&[]), &["--allow-listen", "127.0.0.1:0"], &[serve]), ["127.0.0.1"]);
}

#[test]
fn every_wait_ends_at_the_time_limit() {
    for waiting in [
        "os.read(os.pipe()[0], 1)",
        "os.write(os.pipe()[1], bytes(1 << 20))",
        "os.mkfifo('pipe'); open('pipe')",
        "pair = socket.socketpair(); pair[0].recv(1)",
        "socket.create_server(('127.0.0.1', 0)).accept()",
        "child = subprocess.Popen(['cat'], stdin=-1); child.wait()",
        "child = subprocess.Popen(['cat'], stdin=-1); os.wait()",
        "files = [open('lock', 'w') for _ in 'ab']; [fcntl.flock(it, fcntl.LOCK_EX) for it in files]",
    ] {
        let source = format!("import fcntl, os, socket, subprocess; {waiting}");
        assert_eq!(Folder::with(&[]).run(&["--timeout", "1", "-c", &source]).status, 3, "{waiting}");
    }
}

#[test]
fn garbage_does_not_use_up_the_descriptors() {
    let folder = Folder::with(&[("file", b""), ("helper.py", b"")]);
    let source = "import gc, os, socket; gc.disable()\nfor make in [lambda: open('file'), socket.socket] * 300:\n \
        cycle = [make()]; cycle.append(cycle); os.listdir()\nimport helper";
    let limit = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40))\n";
    assert_eq!(folder.run(&["-c", &[limit, source].concat()]).err, "");
    assert_eq!(folder.run(&["--allow-read", ".", "--allow-listen", "127.0.0.1:0", "-c", source]).err, "");
}

const PATHS: &str = r#"
import os, sys
names = "d d/ d/. d/e/.. d/a d/a/ d/a/. d/a/.. d/new d/new/ d/new/. new/../d in in/ in/../a in/.. to_a/ lost lost/"
actions = dict(
    stat=lambda it: os.stat(it).st_mode >> 12, lstat=lambda it: os.lstat(it).st_mode >> 12, mkdir=os.mkdir,
    rmdir=os.rmdir, remove=os.remove, readlink=os.readlink, listdir=lambda it: sorted(os.listdir(it)),
    read=lambda it: open(it).read(), write=lambda it: open(it, "w").close(), utime=lambda it: os.utime(it, (1, 1)),
    chdir=lambda it: os.chdir(it) or os.getcwd().removeprefix(root), file_to=lambda it: os.rename("d/a", it),
    folder_to=lambda it: os.rename("empty", it), away=lambda it: os.rename(it, "moved"),
    link_to=lambda it: os.link("d/a", it), link=lambda it: os.link(it, "twin"),
)
root = os.getcwd()
for number, (action, name) in enumerate((action, name) for action in actions for name in names.split()):
    os.chdir(here := f"{root}/{number}")
    try:
        outcome = actions[action](name)
    except OSError as error:
        # Which of these a path that ends in dots gets is not promised.
        outcome = "refused" if error.errno in (1, 13, 16, 22, 39) else type(error).__name__
    print(action, name, outcome, [sorted(folders + files) for _, folders, files in sorted(os.walk(here))])
"#;

#[test]
fn paths_mean_what_they_do_to_the_system() {
    let [confined, free] = [&["--allow-write", "."][..], &[]].map(|options| {
        let folder = Folder::with(&[]);
        for number in 0..16 * 19 {
            let at = |name: &str| folder.path(&format!("{number}/{name}"));
            ["d/e", "empty"].iter().for_each(|name| fs::create_dir_all(at(name)).unwrap());
            fs::write(at("d/a"), "text").unwrap();
            for (target, link) in [("d/e", "in"), ("d/a", "to_a"), ("nowhere", "lost")] {
                symlink(target, at(link)).unwrap();
            }
        }
        let run = folder.run(&[options, &["-c", PATHS]].concat());
        assert_eq!(run.err, "");
        run.out
    });
    let differences =
        Vec::from_iter(confined.lines().zip(free.lines()).filter(|(ours, theirs)| ours != theirs));
    assert!(differences.is_empty(), "{differences:#?}");
}

#[test]
fn what_is_made_from_a_private_source_is_private() {
    let folder = Folder::with(&[("secret.py", b"KEY = 1")]);
    fs::set_permissions(folder.path("secret.py"), fs::Permissions::from_mode(0o640)).unwrap();
    folder.run(&["-c", "import secret"]);
    folder.run(&["compile", "secret.py"]);
    let cached = fs::read_dir(folder.path("__pycache__")).unwrap().next().unwrap().unwrap().path();
    for made in [cached, folder.path("secret.vmc")] {
        assert_eq!(made.metadata().unwrap().permissions().mode() & 0o077, 0, "{made:?}");
    }
}

#[test]
fn compile_writes_through_a_link_and_a_pipe() {
    let folder = Folder::with(&[("one.py", b"print(1)")]);
    symlink("real.vmc", folder.path("link.vmc")).unwrap();
    folder.run(&["-c", "import os; os.mkfifo('pipe')"]);
    let pipe = folder.path("pipe");
    let reader = std::thread::spawn(|| fs::read(pipe).unwrap());
    ["link.vmc", "pipe"].iter().for_each(|output| _ = folder.run(&["compile", "one.py", "-o", output]));
    assert!(folder.path("link.vmc").is_symlink() && !folder.path("pipe").is_file());
    assert_eq!(reader.join().unwrap(), folder.read("real.vmc"));
}

#[test]
fn an_interrupt_that_the_parent_ignored_stays_ignored() {
    let source = "import os, _thread; os.kill(os.getpid(), 2); _thread.interrupt_main(); print('unmoved')";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"trap '' INT; exec "$0" -c "$1""#, env!("CARGO_BIN_EXE_vm"), source]);
    assert_eq!(shell.output().unwrap().stdout, b"unmoved\n");
}

#[test]
fn a_host_without_a_poller_can_still_hand_out_a_pipe() {
    use vm::host::{Access, File, Host};

    struct OnlyOpens;

    impl Host for OnlyOpens {
        fn open(&self, path: &std::path::Path, access: Access) -> std::io::Result<Box<dyn File>> {
            vm::System::default().open(path, access)
        }
    }

    let (reader, mut writer) = std::io::pipe().unwrap();
    let python = vm::Interpreter::builder().host(OnlyOpens).build().unwrap();
    python.set("path", format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&reader))).unwrap();
    python.exec("source = open(path, 'rb')").unwrap();
    // More than a pipe holds, so that the reader finds it empty at times.
    let sender = std::thread::spawn(move || writer.write_all(&[0; 1 << 20]).unwrap());
    assert_eq!(python.eval::<usize>("len(source.read())").unwrap(), 1 << 20);
    sender.join().unwrap();
}
