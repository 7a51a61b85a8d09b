//! Folders in memory, and quotas.

use vm::{Error, Halt, Interpreter, MemoryFolder};

use crate::{failure, printed, using};

const CHORES: &str = "
import os, pathlib, shutil, tempfile
def attempt(action, *arguments):
    try: print(action(*arguments))
    except OSError as error: print(type(error).__name__, error.errno)
os.makedirs('a/b'); pathlib.Path('a/b/f').write_text('hello'); pathlib.Path('a.txt').touch()
with open('a/b/f', 'r+b') as file: file.seek(7); file.write(b'!'); file.seek(3); print(file.read()); file.truncate(2)
with open('a/b/f', 'a') as file: file.write('y')
shutil.copytree('a', 'c'); os.rename('c', 'a/d'); os.replace('a.txt', 'a/d/b/f')
print(sorted((str(it), it.is_dir() or it.stat().st_size) for it in pathlib.Path().rglob('*')))
for action, *arguments in [
    (open, 'nothing'), (open, 'a'), (open, 'a/b/f/g', 'w'), (open, 'a/b/f', 'x'), (open, 'x/y', 'w'), (os.listdir, 'a/b/f'),
    (os.mkdir, 'a'), (os.rmdir, 'a'), (os.rmdir, 'a/b/f'), (os.remove, 'a'), (os.stat, 'a/b/f/'), (os.chdir, 'a/b/f'),
    (os.rename, 'a', 'a/b/c'), (os.rename, 'a/b', 'a/d'), (os.rename, 'a/b/f', 'a/d'), (os.readlink, 'a'),
]: attempt(action, *arguments)
with open('a/b/f') as file: shutil.rmtree('a'); print(file.read(), os.listdir())
with tempfile.NamedTemporaryFile(dir='.') as file: print(len(os.listdir()))
";

#[test]
fn a_folder_in_memory_acts_as_a_real_one_does() {
    let real = tempfile::tempdir().unwrap();
    let builders = [
        Interpreter::builder().allow_write(real.path()),
        Interpreter::builder().mount(real.path(), &MemoryFolder::new()),
    ];
    let [on_disk, in_memory] = builders.map(|builder| {
        let python = builder.build().unwrap();
        python.call_method::<()>(&python.import("os").unwrap(), "chdir", (real.path().to_str(),)).unwrap();
        printed(&python, CHORES)
    });
    assert_eq!(in_memory, on_disk);
    assert!(on_disk.ends_with("hey []\n1\n"), "{on_disk}");
}

#[test]
fn a_folder_in_memory_counts_against_the_limit() {
    let floods = [
        "with open('big', 'wb') as file:\n    while True: file.write(bytes(1000))",
        "open('big', 'wb').truncate(1 << 30)",
        "import itertools\nfor n in itertools.count(): open(str(n), 'w').close()",
    ];
    for flood in floods {
        let folder = MemoryFolder::new();
        folder.write("given", vec![0; 1 << 20]).unwrap();
        using(Interpreter::builder().mount("/", &folder).memory_limit(4 << 20), |python| {
            assert!(python.memory_used() > 1 << 20);
            assert_eq!(python.exec(flood).unwrap_err().limit(), Some(Halt::Memory), "{flood}");
            assert!(python.memory_used() <= 4 << 20);
            assert_eq!(python.exec("bytes(2_900_000)").unwrap_err().limit(), Some(Halt::Memory));
            folder.remove("").unwrap();
            python.exec("file = None; bytes(2_900_000)").unwrap();
        });
    }
}

#[test]
fn a_mount_grants_nothing_else() {
    let (open, closed) = (MemoryFolder::new(), MemoryFolder::new());
    closed.write("rules", "kept").unwrap();
    assert!(open.write("../out", "").is_err() && open.write("/out", "").is_err());
    using(Interpreter::builder().mount("/work", &open).mount_read_only("/work/lib", &closed), |python| {
        python.exec("import os").unwrap();
        for act in [
            "open('../other')",
            "open('lib/rules', 'a')",
            "os.remove('lib/rules')",
            "os.rename('lib/rules', 'mine')",
        ] {
            assert!(failure(python.exec(act)).starts_with("PermissionError"), "{act}");
        }
    });
    assert_eq!(closed.read("rules").unwrap(), b"kept");
}

#[test]
fn a_quota_holds_however_the_folder_is_filled() {
    let floods = [
        "with open('big', 'wb') as file:\n    while True: file.write(bytes(1000))",
        "with open('big', 'wb') as file: file.seek(1 << 30); file.write(b'x')",
        "with open('big', 'wb') as file: file.truncate(1 << 30)",
        "for n in range(1000): os.mkdir(str(n))",
        "for n in range(1000): os.link('old', str(n))",
        "kept = []\nfor n in range(10): kept.append(open('big', 'wb', 0)); os.remove('big'); kept[-1].write(bytes(20_000))",
    ];
    for flood in floods {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("old"), [0; 50_000]).unwrap();
        using(Interpreter::builder().allow_write_up_to(folder.path(), 100_000), |python| {
            python.set("folder", folder.path().to_str()).unwrap();
            python.exec("import os; os.chdir(folder)").unwrap();
            python.exec("for _ in range(20):\n    with open('draft', 'wb') as file: file.write(bytes(40_000))\nos.remove('draft')").unwrap();
            assert!(failure(python.exec(flood)).starts_with("OSError: [Errno 122]"), "{flood}");
        });
        let files = std::fs::read_dir(folder.path())
            .unwrap()
            .map(|it| it.unwrap())
            .filter(|it| it.file_name() == "big");
        assert!(files.map(|it| it.metadata().unwrap().len()).sum::<u64>() <= 50_000);
    }
}

#[test]
fn a_setting_that_another_would_void_is_an_error() {
    struct Nothing;
    impl vm::host::Host for Nothing {}

    let (new, folder) = (Interpreter::builder, tempfile::tempdir().unwrap());
    for builder in [
        new().allow_clock().host(Nothing),
        new().host(Nothing).allow_read(folder.path()),
        new().host(Nothing).stdout(Vec::new()),
        new().host(Nothing).env("A", "b"),
        new().allow_everything().mount("/work", &MemoryFolder::new()),
        new().allow_write(folder.path()).allow_write_up_to(folder.path(), 1),
    ] {
        assert!(matches!(builder.build(), Err(Error::Misconfigured(_))));
    }
    let python = new().host(Nothing).fuel_limit(100).build().unwrap();
    assert_eq!(python.exec("while True: pass").unwrap_err().limit(), Some(Halt::Fuel));
    let python = new().env("GREETING", "hello").allow_everything().build().unwrap();
    assert_eq!(python.eval::<String>("__import__('os').environ['GREETING']").unwrap(), "hello");
}
