//! The bytes of a pickle. A length is only a claim, so memory grows as data arrives. Nothing that follows the
//! pickle is taken from a file.

use vm_runtime::{Buf, Bytes, Ref, Result, Value, Vm, raise};

use crate::pickle::reject;

/// No more than this, or than has already arrived, is asked for at once.
const FIRST_REQUEST: usize = 1 << 20;
/// A look ahead copies the file's whole buffer, which does not pay for a pickle that takes fewer reads than this.
const READS_BEFORE_PEEKING: usize = 16;

pub struct Input<'vm> {
    vm: &'vm Vm,
    file: Option<Value>,
    window: Ref<Bytes>,
    position: usize,
    /// Whether the window came from `peek`, so that the file has not moved past it.
    is_peeked: bool,
    reads: usize,
    /// The file's `read` and `peek` methods.
    methods: (Value, Option<Value>),
}

impl<'vm> Input<'vm> {
    pub fn of_bytes(vm: &'vm Vm, window: Ref<Bytes>) -> Self {
        Self { vm, file: None, window, position: 0, is_peeked: false, reads: 0, methods: (Value::NONE, None) }
    }

    pub fn of_file(vm: &'vm Vm, file: Value) -> Result<Self> {
        let methods = (vm.attr(&file, "read")?, vm.try_attr(&file, "peek")?);
        Ok(Self { file: Some(file), methods, ..Self::of_bytes(vm, Bytes::new(vm, &[])?) })
    }

    /// Goes on with what `suspend` gave. It is too short-lived ever to look ahead.
    pub fn resume(&mut self, (window, position): (Ref<Bytes>, usize)) {
        (self.window, self.position, self.methods.1) = (window, position, None);
    }

    pub fn suspend(self) -> (Ref<Bytes>, usize) {
        (self.window, self.position)
    }

    #[inline]
    pub fn opcode(&mut self) -> Result<u8> {
        if self.position == self.window.len() && !self.refill(1)? {
            raise!(self.vm, EOF_ERROR, "Ran out of input");
        }
        self.position += 1;
        Ok(self.window[self.position - 1])
    }

    /// Makes sure that the next `len` bytes are at hand.
    #[inline]
    pub fn expect(&mut self, len: usize) -> Result<()> {
        if self.window.len() - self.position < len && !self.refill(len)? {
            reject!(self.vm, "pickle data was truncated");
        }
        Ok(())
    }

    #[inline]
    pub fn take(&mut self, len: usize) -> Result<&[u8]> {
        self.expect(len)?;
        self.position += len;
        Ok(&self.window[self.position - len..self.position])
    }

    pub fn take_bytes(&mut self, len: usize) -> Result<Ref<Bytes>> {
        let vm = self.vm;
        self.expect(len)?;
        if self.window.len() == len && self.window.as_value().downcast_exact::<Bytes>().is_some() {
            self.position = len;
            return Ok(self.window.clone());
        }
        Bytes::new(vm, self.take(len)?)
    }

    /// An unsigned number of `WIDTH` bytes.
    #[inline]
    pub fn number<const WIDTH: usize>(&mut self) -> Result<u64> {
        let mut bytes = [0; 8];
        bytes[..WIDTH].copy_from_slice(self.take(WIDTH)?);
        Ok(u64::from_le_bytes(bytes))
    }

    /// The next line, without its ending.
    pub fn line(&mut self) -> Result<&[u8]> {
        let vm = self.vm;
        let find_end = |input: &Self| memchr::memchr(b'\n', &input.window[input.position..]);
        if let Some(file) = self.file.clone().filter(|_| find_end(self).is_none()) {
            let mut line = self.leave_window()?;
            line.extend_from_slice(vm, &as_bytes(vm, vm.call_method(&file, "readline", [])?)?)?;
            self.window = Bytes::new(vm, &line)?;
        }
        let Some(len) = find_end(self) else { reject!(vm, "pickle data was truncated") };
        vm.charge_bytes(len)?;
        Ok(&self.take(len + 1)?[..len])
    }

    /// Moves the file to just after what has been used.
    pub fn finish(&mut self) -> Result<()> {
        if std::mem::take(&mut self.is_peeked) {
            self.vm.call(&self.methods.0, [&Value::from_len(self.position)])?;
            self.position = self.window.len();
        }
        Ok(())
    }

    /// Empties the window, and gives what the file will not give again.
    fn leave_window(&mut self) -> Result<Buf<u8>> {
        self.finish()?;
        let rest = Buf::from_slice(self.vm, &self.window[self.position..])?;
        (self.window, self.position) = (Bytes::new(self.vm, &[])?, 0);
        Ok(rest)
    }

    /// False if the data ends before `len` bytes.
    #[inline(never)]
    fn refill(&mut self, len: usize) -> Result<bool> {
        let vm = self.vm;
        if self.file.is_none() {
            return Ok(false);
        }
        let mut gathered = self.leave_window()?;
        self.reads += 1;
        if let Some(peek) = &self.methods.1
            && gathered.is_empty()
            && self.reads > READS_BEFORE_PEEKING
            && len < 1 << 12
        {
            match vm.call(peek, [&Value::from_len(len)]) {
                Err(error) if error.matches(&vm_runtime::exceptions::NOT_IMPLEMENTED_ERROR) => {
                    self.methods.1 = None
                }
                ahead => {
                    let ahead = as_bytes(vm, ahead?)?;
                    if ahead.len() >= len {
                        (self.window, self.is_peeked) = (ahead, true);
                        return Ok(true);
                    }
                }
            }
        }
        while gathered.len() < len {
            let wanted = (len - gathered.len()).min(FIRST_REQUEST.max(gathered.len()));
            let block = as_bytes(vm, vm.call(&self.methods.0, [&Value::from_len(wanted)])?)?;
            vm.charge(1 + block.len() / 64)?;
            if block.is_empty() {
                return Ok(false);
            } else if gathered.is_empty() && block.len() >= len {
                self.window = block;
                return Ok(true);
            }
            gathered.extend_from_slice(vm, &block)?;
        }
        self.window = Bytes::new(vm, &gathered)?;
        Ok(true)
    }
}

pub fn as_bytes(vm: &Vm, data: Value) -> Result<Ref<Bytes>> {
    data.into_ref().or_else(|other| vm_runtime::BytesLike::new(vm, &other)?.to_bytes(vm))
}
