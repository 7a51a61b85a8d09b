//! `struct_time`, and reading the tuples that stand for it.

use vm_runtime::{
    Dict, IntoValue, Ref, Result, Str, Tuple, Type, Value, Vm, methods, raise, struct_sequence,
};

struct_sequence! {
    /// A moment in calendar form: a tuple of nine numbers, with its zone as two more attributes.
    named = "time.struct_time" [tm_year tm_mon tm_mday tm_hour tm_min tm_sec tm_wday tm_yday tm_isdst],
        flags(DICT), members(METHODS);
}

use named::ITEMS;
pub(super) use named::TYPE as STRUCT_TIME;

/// The attributes that are not items. They are kept in the instance's dictionary.
const EXTRAS: [&str; 2] = ["tm_zone", "tm_gmtoff"];

/// Takes the items, and then any of the extras.
pub(super) fn new(vm: &Vm, fields: &[Value]) -> Result<Ref<Tuple>> {
    let (items, extras) = fields.split_at(ITEMS.len().min(fields.len()));
    let made = Tuple::instance(vm, &STRUCT_TIME, items)?;
    for (name, value) in EXTRAS.into_iter().zip(extras) {
        made.as_value().set_own_attribute(vm, &vm.intern(name)?, value.clone())?;
    }
    Ok(made)
}

fn extra(vm: &Vm, time: &Value, index: usize) -> Result<Value> {
    Ok(time.own_attribute(vm, &vm.intern(EXTRAS[index])?).unwrap_or_default())
}

struct StructTime;

#[methods(METHODS for STRUCT_TIME)]
impl StructTime {
    #[signature("(cls, /, sequence, dict=...)")]
    fn __new__(_: &Ref<Type>, vm: &Vm, sequence: &Value, dict: Option<&Dict>) -> Result<Ref<Tuple>> {
        let mut fields = vm.collect(sequence)?;
        let given = fields.len();
        if !(9..=11).contains(&given) {
            let bound = if given < 9 { "least 9" } else { "most 11" };
            raise!(
                vm,
                TYPE_ERROR,
                "time.struct_time() takes an at {bound}-sequence ({given}-sequence given)"
            );
        }
        for name in &EXTRAS[given - 9..] {
            let name = vm.intern(*name)?;
            fields.push(vm, dict.and_then(|dict| dict.get_name(vm, &name)).unwrap_or_default())?;
        }
        new(vm, &fields)
    }

    #[getter]
    fn tm_zone(this: &Value, vm: &Vm) -> Result<Value> {
        extra(vm, this, 0)
    }

    #[getter]
    fn tm_gmtoff(this: &Value, vm: &Vm) -> Result<Value> {
        extra(vm, this, 1)
    }

    fn __reduce__(this: &Ref<Tuple>, vm: &Vm) -> Result<Value> {
        let extras = Dict::new(vm)?;
        EXTRAS
            .iter()
            .enumerate()
            .try_for_each(|(index, name)| extras.set_str(vm, name, extra(vm, this.as_value(), index)))?;
        (STRUCT_TIME.to_value(), (Tuple::from_slice(vm, this)?, extras)).into_value(vm)
    }
}

/// A time tuple's contents, which need not be in range or agree with each other.
pub(super) struct Fields {
    pub year: i64,
    pub month: i64,
    pub day: i64,
    pub hour: i64,
    pub minute: i64,
    pub second: i64,
    /// Monday is 0.
    pub weekday: i64,
    pub day_of_year: i64,
    /// Negative if unknown.
    pub is_dst: i64,
    pub zone: Option<Ref<Str>>,
    pub offset: Option<i64>,
}

impl Fields {
    pub fn read(vm: &Vm, time: &Value, function: &str) -> Result<Self> {
        let Some(items) = time.downcast::<Tuple>() else {
            raise!(vm, TYPE_ERROR, "Tuple or struct_time argument required")
        };
        if items.len() != ITEMS.len() {
            raise!(vm, TYPE_ERROR, "{function}(): illegal time tuple argument");
        }
        let mut numbers = [0; 9];
        for (number, item) in numbers.iter_mut().zip(items.iter()) {
            *number = vm.clamped_index(item)?;
            if i32::try_from(*number).is_err() {
                let side = if *number < 0 { "less than minimum" } else { "greater than maximum" };
                raise!(vm, OVERFLOW_ERROR, "signed integer is {side}");
            }
        }
        let [year, month, day, hour, minute, second, weekday, day_of_year, is_dst] = numbers;
        let (zone, offset) = (extra(vm, time, 0)?.into_ref().ok(), extra(vm, time, 1)?.as_i64());
        Ok(Self { year, month, day, hour, minute, second, weekday, day_of_year, is_dst, zone, offset })
    }
}
