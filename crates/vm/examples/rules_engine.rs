//! A shop's pricing rules, written in Python by someone who is not trusted. Each order arrives as the script's own
//! dataclass, and the stock is lent for one call.

use std::collections::HashMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use vm::{As, Interpreter, Serde};

#[derive(Serialize)]
struct Order {
    country: &'static str,
    placed: &'static str,
    lines: Vec<Line>,
}

#[derive(Serialize)]
struct Line {
    product: &'static str,
    cents: u32,
    quantity: u32,
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Accept { discount_cents: u32 },
    Refuse(String),
}

#[derive(Debug, PartialEq)]
struct OutOfStock {
    left: u32,
}

impl std::fmt::Display for OutOfStock {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "only {} are left", self.left)
    }
}

impl std::error::Error for OutOfStock {}

#[derive(vm::HostClass)]
struct Stock(#[vm(skip)] HashMap<&'static str, u32>);

#[vm::methods]
impl Stock {
    /// Sets some of a product aside.
    fn reserve(&mut self, product: &str, quantity: u32) -> Result<(), OutOfStock> {
        let left = self.0.iter_mut().find(|it| *it.0 == product).ok_or(OutOfStock { left: 0 })?.1;
        *left = left.checked_sub(quantity).ok_or(OutOfStock { left: *left })?;
        Ok(())
    }
}

const RULES: &str = r#"
from dataclasses import dataclass
from datetime import date

@dataclass
class Line:
    product: str
    cents: int
    quantity: int

@dataclass
class Order:
    country: str
    placed: date
    lines: list[Line]

def judge(order, stock):
    match order:
        case Order(lines=[]):
            return {"refuse": "the order is empty"}
        case Order(country="AQ"):
            while True:  # a mistake, which the time limit contains
                pass
    for line in order.lines:
        stock.reserve(line.product, line.quantity)
    bulk = sum(line.cents * line.quantity for line in order.lines if line.quantity >= 10)
    return {"accept": {"discount_cents": bulk // (5 if order.placed.month == 12 else 10)}}
"#;

fn verdicts() -> vm::Result<Vec<vm::Result<Verdict>>> {
    let rules = Interpreter::builder().time_limit(Duration::from_secs(2)).memory_limit(8 << 20).build()?;
    rules.define_exception::<OutOfStock>("OutOfStock(LookupError)")?;
    rules.exec(RULES)?;
    let mut stock = Stock(HashMap::from([("tea", 20)]));
    let tea = |quantity| vec![Line { product: "tea", cents: 450, quantity }];
    let orders = [("AQ", tea(1)), ("NZ", tea(12)), ("NZ", tea(12)), ("NZ", Vec::new())];
    let judge = |(country, lines)| {
        let order = As("Order", Serde(Order { country, placed: "2025-12-01", lines }));
        rules.scope(|scope| rules.call("judge", (order, scope.lend(&mut stock)?))).map(|Serde(it)| it)
    };
    Ok(orders.into_iter().map(judge).collect())
}

fn main() -> vm::Result<()> {
    for verdict in verdicts()? {
        match &verdict {
            Ok(verdict) => println!("{verdict:?}"),
            Err(error) if let Some(OutOfStock { left }) = error.downcast_ref() => {
                println!("offer the last {left}")
            }
            Err(error) => println!("no verdict: {error}"),
        }
    }
    Ok(())
}

#[test]
fn a_rule_that_hangs_or_fails_costs_only_its_own_order() {
    let [hung, bulk, short, empty] = verdicts().unwrap().try_into().unwrap();
    assert_eq!(hung.unwrap_err().limit(), Some(vm::Halt::Time));
    assert_eq!(bulk.unwrap(), Verdict::Accept { discount_cents: 1080 });
    assert_eq!(short.unwrap_err().downcast_ref(), Some(&OutOfStock { left: 8 }));
    assert_eq!(empty.unwrap(), Verdict::Refuse("the order is empty".into()));
}
