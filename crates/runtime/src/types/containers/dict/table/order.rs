//! Taking items from the ends of a dict, and moving them there.

use super::Dict;
use crate::{Result, Value, Vm};

impl Dict {
    pub fn pop_last(&self) -> Option<(Value, Value)> {
        let mut table = self.reshape();
        let position = table.entries.iter().rposition(|entry| entry.key.is_some())?;
        let pair = table.take(position);
        table.entries.truncate(position);
        table.first = table.first.min(position as u32);
        pair
    }

    /// Makes a key the last, or else the first. False if it is absent.
    pub fn move_to_end(&self, vm: &Vm, key: &Value, last: bool) -> Result<bool> {
        let hash = Self::hash_key(vm, key)?;
        let Some(position) = self.find(vm, key, hash)? else { return Ok(false) };
        if !last && self.next_position(0) == Some(position) {
            return Ok(true);
        }
        self.drop_deleted_tail();
        if position + 1 != self.end_position() {
            // The copy is added first, so that a lack of memory loses nothing. That can move the original.
            let mut table = self.reshape();
            let entry = table.entries[position].clone();
            let stored = entry.key.clone().unwrap_or_default();
            table.append(vm, entry)?;
            let copy = table.entries.len() - 1;
            if let Some(original) = table.probe(hash, |at, key| at != copy && key.is(&stored)) {
                table.take(original);
            }
        }
        if last { Ok(true) } else { self.rotate(vm).map(|()| true) }
    }

    /// Removes the first item.
    pub fn pop_first(&self) -> Option<(Value, Value)> {
        let position = self.next_position(0)?;
        self.reshape().take(position)
    }

    /// Gives up the deleted entries at the end, so that walking backwards need not pass them again.
    pub fn drop_deleted_tail(&self) {
        let end = self.previous_position(usize::MAX).map_or(0, |last| last + 1);
        let mut table = self.table.borrow_mut();
        if end < table.entries.len() {
            table.entries.truncate(end);
            table.first = table.first.min(end as u32);
        }
    }

    /// Makes the last item the first.
    fn rotate(&self, vm: &Vm) -> Result<()> {
        let mut table = self.reshape();
        if table.len < 2 {
            return Ok(());
        } else if table.first == 0 {
            // Enough deleted entries go before the live ones to pay for moving those.
            let len = table.len as usize;
            table.rebuild(vm, len + len / 2 + 1, len / 2 + 1)?;
        }
        let from = table.entries.iter().rposition(|entry| entry.key.is_some()).unwrap_or_default();
        table.first -= 1;
        let (to, hash) = (table.first as usize, table.entries[from].hash);
        table.entries.swap(from, to);
        table.entries.truncate(from);
        table.index.relocate(hash, from, Some(to));
        Ok(())
    }
}
