//! A shop's pricing rules, written in Python by someone who is not trusted, over the host's serde structs.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use vm::{Interpreter, Serde};

#[derive(Serialize)]
struct Order {
    country: &'static str,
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

const RULES: &str = r#"
def judge(order):
    match order:
        case {"lines": []}:
            return {"refuse": "the order is empty"}
        case {"country": "AQ"}:
            while True:  # a mistake, which the time limit contains
                pass
    bulk = sum(line["cents"] * line["quantity"] for line in order["lines"] if line["quantity"] >= 10)
    return {"accept": {"discount_cents": bulk // 10}}
"#;

fn verdicts() -> vm::Result<Vec<vm::Result<Verdict>>> {
    let rules =
        Interpreter::builder().time_limit(Duration::from_millis(500)).memory_limit(8 << 20).build()?;
    rules.exec(RULES)?;
    let tea = |quantity| vec![Line { product: "tea", cents: 450, quantity }];
    let orders = [("AQ", tea(1)), ("NZ", tea(12)), ("NZ", Vec::new())];
    let judge =
        |(country, lines)| rules.call("judge", (Serde(Order { country, lines }),)).map(|Serde(it)| it);
    Ok(orders.into_iter().map(judge).collect())
}

fn main() -> vm::Result<()> {
    for verdict in verdicts()? {
        match verdict {
            Ok(verdict) => println!("{verdict:?}"),
            Err(error) => println!("no verdict: {error}"),
        }
    }
    Ok(())
}

#[test]
fn a_rule_that_hangs_costs_only_its_own_order() {
    let [hung, bulk, empty] = verdicts().unwrap().try_into().unwrap();
    assert_eq!(hung.unwrap_err().limit(), Some(vm::Halt::Time));
    assert_eq!(bulk.unwrap(), Verdict::Accept { discount_cents: 540 });
    assert_eq!(empty.unwrap(), Verdict::Refuse("the order is empty".into()));
}
