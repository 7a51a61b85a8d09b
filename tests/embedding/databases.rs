//! SQLite stays within the limits and the grants, whatever its callbacks and the script's threads do.

use std::fs;
use std::time::Duration;

use vm::{Halt, Interpreter};

use crate::{failure, using, with_python};

const START: &str = "import sqlite3, threading\ndb = sqlite3.connect(':memory:', check_same_thread=False)";
const COUNTING: &str = "with recursive c(n) as (select 1 union all select n + 1 from c)";

#[test]
fn a_query_stops_at_each_limit() {
    let builder = Interpreter::builder;
    for (builder, query, limit) in [
        (builder().time_limit(Duration::from_secs(1)), "select count(*) from c", Halt::Time),
        (builder().fuel_limit(2_000_000), "select count(*) from c", Halt::Fuel),
        (builder().memory_limit(16 << 20), "select zeroblob(9999) || n from c order by 1", Halt::Memory),
    ] {
        using(builder, |python| {
            python.exec(START).unwrap();
            assert_eq!(
                python.exec(format!("db.execute('{COUNTING} {query}')")).unwrap_err().limit(),
                Some(limit)
            );
            assert_eq!(python.eval::<i64>("db.execute('select 6 * 7').fetchone()[0]").unwrap(), 42);
        });
    }
}

#[test]
fn sql_that_nests_deeply_does_not_overflow_the_stack() {
    with_python(|python| {
        python.exec(START).unwrap();
        assert_eq!(python.eval::<i64>("db.execute('select 0' + '+1' * 900).fetchone()[0]").unwrap(), 900);
        let like = "db.execute('select ? like ?', ['a' * 20000, '%a' * 20000]).fetchone()[0]";
        assert_eq!(python.eval::<i64>(like).unwrap(), 1);
        python.exec("db.create_function('f', 0, lambda: db.execute('select f()').fetchone()[0])").unwrap();
        assert!(failure(python.exec("db.execute('select f()')")).contains("function raised exception"));
    });
}

#[test]
fn callbacks_cannot_pull_the_connection_from_under_a_query() {
    with_python(|python| {
        python.exec(START).unwrap();
        python
            .exec("def refused(act):\n try: act()\n except sqlite3.ProgrammingError: seen.append(1)")
            .unwrap();
        for act in ["db.close", "lambda: db.__init__(':memory:')", "lambda: db.deserialize(b'')"] {
            let script = format!(
                "seen = []\ndb.create_function('f', 0, lambda: refused({act}))\ndb.execute('select f()')"
            );
            python.exec(&script).unwrap();
            assert_eq!(python.eval::<usize>("len(seen)").unwrap(), 1, "{act}");
        }
        python
            .exec("seen = []\ndb.set_progress_handler(lambda: refused(lambda: db.execute('select 2')), 1)")
            .unwrap();
        assert!(python.eval::<bool>("db.execute('select 1') and bool(seen)").unwrap());
        assert!(
            failure(python.exec("db.execute(\"select fts3_tokenizer('a', ?)\", [bytes(8)])"))
                .contains("fts3_tokenizer")
        );
    });
}

#[test]
fn another_thread_can_interrupt_a_query_and_waits_to_close_it() {
    with_python(|python| {
        python.exec(START).unwrap();
        let script = format!(
            "begun = threading.Event()\n\
             db.create_function('f', 1, lambda n: begun.set())\n\
             closer = threading.Thread(target=lambda: (begun.wait(), db.interrupt(), db.close()))\n\
             closer.start()\n\
             db.execute('{COUNTING} select count(f(n)) from c')"
        );
        assert!(failure(python.exec(&script)).ends_with("interrupted"));
        assert!(failure(python.exec("closer.join()\ndb.execute('select 1')")).ends_with("closed database."));
    });
}

#[test]
fn a_shared_cache_belongs_to_one_interpreter() {
    let open =
        "import sqlite3\na, b = (sqlite3.connect('file:x?mode=memory&cache=shared', uri=True) for _ in 'ab')";
    with_python(|python| {
        python.exec(format!("{open}\na.execute('create table t(n)')\nb.execute('select * from t')")).unwrap();
        with_python(|other| {
            assert!(
                failure(other.exec(format!("{open}\na.execute('select * from t')")))
                    .contains("no such table")
            )
        });
        python.exec("a.execute('insert into t values(1)')\na.commit()").unwrap();
        python.exec("a.create_function('f', 0, lambda: b.execute('select * from t').rowcount)").unwrap();
        assert!(failure(python.exec("a.execute('select f() from t')")).contains("raised exception"));
    });
}

#[test]
fn files_stay_inside_the_granted_folder() {
    let scratch = tempfile::tempdir().unwrap();
    let inside = scratch.path().join("inside");
    fs::create_dir(&inside).unwrap();
    std::os::unix::fs::symlink("..", inside.join("up")).unwrap();
    using(Interpreter::builder().allow_write(&inside), |python| {
        python
            .exec(format!("import os, sqlite3\nos.chdir({inside:?})\ndb = sqlite3.connect('data', uri=True)"))
            .unwrap();
        python.exec("db.executescript(\"create table t(n); insert into t values(1); vacuum; vacuum into 'copy'\")").unwrap();
        assert_eq!(
            python.eval::<i64>("sqlite3.connect('copy').execute('select n from t').fetchone()[0]").unwrap(),
            1
        );
        for name in ["../out", "up/out", "file:../out", "file:../out?vfs=unix", "file:../out?%76fs=unix"] {
            for attempt in [
                "sqlite3.connect(name, uri=True)",
                "db.execute('attach ? as a', [name])",
                "db.execute(f'attach {name!r} as a')",
                "db.execute('vacuum into ?', [name])",
            ] {
                assert!(
                    failure(python.exec(format!("name = {name:?}\n{attempt}"))).contains("Error"),
                    "{attempt}"
                );
            }
        }
        for pragma in ["temp_store_directory = \".\"", "temp_store = file", "hard_heap_limit = 1"] {
            assert!(
                failure(python.exec(format!("db.execute('pragma {pragma}')"))).ends_with("not authorized")
            );
        }
        assert!(python.eval::<bool>("db.execute(\"select date('now')\").fetchone() == (None,)").unwrap());
    });
    assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 1);
}

#[test]
fn a_busy_database_lets_threads_run_and_obeys_the_time_limit() {
    let scratch = tempfile::tempdir().unwrap();
    let builder = Interpreter::builder().allow_write(scratch.path()).allow_clock();
    using(builder.time_limit(Duration::from_secs(2)), |python| {
        let open = format!(
            "sqlite3.connect({:?}, timeout=1e6, check_same_thread=False)",
            scratch.path().join("data")
        );
        python
            .exec(format!("import sqlite3, threading\na, b = {open}, {open}\na.execute('begin exclusive')"))
            .unwrap();
        assert_eq!(python.exec("b.execute('create table t(n)')").unwrap_err().limit(), Some(Halt::Time));
        python.exec("threading.Timer(0.01, a.commit).start()\nb.execute('create table t(n)')").unwrap();
    });
}

#[test]
fn a_long_search_in_sql_takes_fuel() {
    using(Interpreter::builder().fuel_limit(2_000_000), |python| {
        python.exec(START).unwrap();
        python.exec("text, near = 'a' * 2_000_000, 'a' * 40_000 + 'b'").unwrap();
        python.exec("db.execute('pragma case_sensitive_like = on')").unwrap();
        for search in ["?1 like '%' || ?2", "?1 glob '*' || ?2", "trim(?1, replace(?2, 'a', 'c') || 'a')"] {
            let outcome = python.exec(format!("db.execute(\"select {search}\", [text, near])"));
            assert_eq!(outcome.unwrap_err().limit(), Some(Halt::Fuel), "{search}");
        }
        let linear =
            "db.execute(\"select instr(?1, ?2) + length(replace(?1, ?2, ''))\", [text, near]).fetchone()[0]";
        assert_eq!(python.eval::<i64>(linear).unwrap(), 2_000_000);
    });
}
