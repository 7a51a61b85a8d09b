//! Encoding text, and collecting it into chunks for the binary stream.

use super::{CHUNK_SIZE, Settings, TextWrapper};
use crate::io::buffered::Buffered;
use crate::io::flush;
use crate::{Buf, Bytes, Ref, Result, Str, Text, Value, Vm};

fn send(vm: &Vm, stream: &Value, data: &[u8]) -> Result<()> {
    match stream.downcast_exact::<Buffered>() {
        _ if data.is_empty() => Ok(()),
        Some(buffered) => buffered.write_bytes(vm, data),
        None => vm.call_method(stream, "write", [Bytes::new(vm, data)?.as_value()]).map(drop),
    }
}

impl TextWrapper {
    /// Hands what has been collected to the binary stream.
    #[inline]
    pub(super) fn send_pending(&self, vm: &Vm, stream: &Value) -> Result<()> {
        if self.pending.borrow().is_empty() {
            return Ok(());
        }
        let mut pending = self.pending.take();
        send(vm, stream, &pending)?;
        // The stream may be a script's, and may have written here in turn.
        if self.pending.borrow().is_empty() {
            pending.clear();
            self.pending.replace(pending);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn write_to(&self, vm: &Vm, stream: &Value, text: &Ref<Str>) -> Result<()> {
        let settings = self.settings.get();
        let encoded = match settings.encoder.leaves_unchanged(text) && settings.newline.written().is_none() {
            true => None,
            false => Some(self.encode(vm, text, settings)?),
        };
        let data = encoded.as_ref().map_or(text.as_bytes(), |encoded| encoded);
        vm.charge_bytes(data.len())?;
        let is_held = {
            let mut pending = self.pending.borrow_mut();
            pending.len() + data.len() < CHUNK_SIZE && pending.extend_from_slice(vm, data).is_ok()
        };
        let must_flush = settings.flushes_always
            || settings.line_buffering && memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_some();
        if !is_held || must_flush || settings.write_through {
            self.send_pending(vm, stream)?;
            send(vm, stream, if is_held { &[] } else { data })?;
        }
        if must_flush { flush(vm, stream) } else { Ok(()) }
    }

    #[inline(never)]
    fn encode(&self, vm: &Vm, text: &Ref<Str>, mut settings: Settings) -> Result<Ref<Bytes>> {
        let mut text = text.clone();
        if settings.newline.written().is_some() {
            let mut expanded = Buf::new();
            settings.newline.expand(vm, text.as_bytes(), &mut expanded)?;
            text = Str::new(vm, Text::from_bytes(&expanded))?;
        }
        let encoded = settings.encoder.encode_part(vm, &text, self.handler().to_utf8(vm)?)?;
        self.settings.set(settings);
        Ok(encoded)
    }
}
