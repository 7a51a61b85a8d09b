//! `itertools`.

mod combinatoric;
mod combining;
mod endless;
mod grouping;
mod selecting;
mod tee;

use vm_runtime::{Field, NativeModule, Result, Value, Vm, methods};

use self::combinatoric::{COMBINATIONS, MULTICOMBINATIONS, PERMUTATIONS, PRODUCT};
use self::combining::{ACCUMULATE, CHAIN, STARMAP, ZIP_LONGEST};
use self::endless::{COUNT, CYCLE, REPEAT};
use self::grouping::{BATCHED, GROUPBY, GROUPER, PAIRWISE};
use self::selecting::{COMPRESS, DROPWHILE, FILTERFALSE, ISLICE, TAKEWHILE};
use self::tee::TEE;

/// Declares the module from its types, and gives each type the named table, which holds `__iter__`.
macro_rules! module_of {
    ($($class:ident $table:ident)*) => {
        pub static MODULE: NativeModule = NativeModule {
            name: "itertools",
            doc: "Building blocks for iterators.",
            functions: &[&tee::FUNCTIONS],
            types: &[$(&$class),*],
            populate: |_, _| Ok(()),
        };

        struct AnyIterator;

        #[methods($($table for $class),*)]
        impl AnyIterator {
            fn __iter__(this: &Value) -> &Value {
                this
            }
        }
    };
}

module_of! {
    ACCUMULATE ACCUMULATE_ITER
    BATCHED BATCHED_ITER
    CHAIN CHAIN_ITER
    COMBINATIONS COMBINATIONS_ITER
    COMPRESS COMPRESS_ITER
    COUNT COUNT_ITER
    CYCLE CYCLE_ITER
    DROPWHILE DROPWHILE_ITER
    FILTERFALSE FILTERFALSE_ITER
    GROUPBY GROUPBY_ITER
    GROUPER GROUPER_ITER
    ISLICE ISLICE_ITER
    MULTICOMBINATIONS MULTICOMBINATIONS_ITER
    PAIRWISE PAIRWISE_ITER
    PERMUTATIONS PERMUTATIONS_ITER
    PRODUCT PRODUCT_ITER
    REPEAT REPEAT_ITER
    STARMAP STARMAP_ITER
    TAKEWHILE TAKEWHILE_ITER
    TEE TEE_ITER
    ZIP_LONGEST ZIP_LONGEST_ITER
}

/// The next item of the iterator in `source`, which is let go of when it ends or fails.
#[inline]
fn pull(vm: &Vm, source: &Field) -> Result<Option<Value>> {
    let item = source.get().map_or(Ok(None), |iterator| vm.next(&iterator));
    if !matches!(item, Ok(Some(_))) {
        source.take();
    }
    item
}
