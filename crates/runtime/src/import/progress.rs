//! The imports that are under way. Each is a lock on its module, so that no other thread sees that half made.

use std::cell::RefCell;
use std::rc::Rc;

use crate::sched::{self, Ident, WaitQueue};
use crate::{Result, Vm};

struct Import {
    name: String,
    thread: Ident,
    waiters: WaitQueue,
}

#[derive(Default)]
pub(crate) struct InProgress {
    imports: RefCell<Vec<Rc<Import>>>,
    /// Each thread that is waiting, and the import that it waits for.
    waits: RefCell<Vec<(Ident, Rc<Import>)>>,
}

impl InProgress {
    pub fn contains(&self, name: &str) -> bool {
        self.imports.borrow().iter().any(|import| import.name == name)
    }

    /// Whether there is no import that this thread could have to wait for.
    pub(super) fn is_idle(&self, vm: &Vm) -> bool {
        !sched::has_threads(vm) || self.imports.borrow().is_empty()
    }

    /// Runs `load` as the import of `name`.
    pub(super) fn run<R>(&self, vm: &Vm, name: &str, load: impl FnOnce() -> R) -> R {
        let (name, thread) = (name.to_owned(), sched::current_ident(vm));
        let import = Rc::new(Import { name, thread, waiters: WaitQueue::default() });
        self.imports.borrow_mut().push(import.clone());
        let result = load();
        self.imports.borrow_mut().retain(|other| !Rc::ptr_eq(other, &import));
        import.waiters.wake_all(vm);
        result
    }

    /// Waits until no other thread is importing `name`. Where two would wait for each other, one goes on with the
    /// module as it is, just as in a circular import.
    #[inline]
    pub(super) fn await_others(&self, vm: &Vm, name: &str) -> Result<()> {
        if sched::has_threads(vm) { self.wait(vm, name) } else { Ok(()) }
    }

    fn wait(&self, vm: &Vm, name: &str) -> Result<()> {
        let waiter = sched::current_ident(vm);
        loop {
            let found = self.imports.borrow().iter().find(|import| import.name == name).cloned();
            let Some(import) =
                found.filter(|it| sched::is_alive(vm, it.thread) && !self.leads(it.thread, waiter))
            else {
                return Ok(());
            };
            self.waits.borrow_mut().push((waiter, import.clone()));
            let outcome = import.waiters.wait(vm, None);
            self.waits
                .borrow_mut()
                .retain(|(thread, other)| *thread != waiter || !Rc::ptr_eq(other, &import));
            outcome?;
        }
    }

    /// Whether `start` is `goal`, or is waiting for it, however indirectly.
    fn leads(&self, start: Ident, goal: Ident) -> bool {
        let waits = self.waits.borrow();
        let awaited = |&thread: &Ident| {
            let wait = waits.iter().rfind(|(waiter, import)| *waiter == thread && !import.waiters.is_empty());
            wait.map(|(_, import)| import.thread)
        };
        std::iter::successors(Some(start), awaited).take(waits.len() + 1).any(|thread| thread == goal)
    }
}
