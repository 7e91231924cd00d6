//! How does the library compare with a bare comrak parse, and how does its cost grow?
//!
//! `cargo bench --bench speed -- FOLDER_OF_PLANS`. `spikes/bench.py` makes the plans and runs this.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use plangate::{MemoryWorkspace, Safety, Validator, lesson, tidy};

const HEADER: &str = "# T\n- **Status:** a\n- **Plan Type:** b\n- **Agent:** c\n\n## Rationale\n```\nWhy.\n```\n\n## Action Plan\n";

fn main() -> Result<(), Box<dyn Error>> {
    if let Some(folder) = std::env::args().skip(1).find(|argument| !argument.starts_with("--")) {
        let plans = std::fs::read_dir(folder)?.map(|entry| std::fs::read_to_string(entry?.path()));
        against_comrak(&plans.collect::<Result<Vec<_>, _>>()?);
    }
    growth();
    missing_find();
    streams();
    Ok(())
}

/// The least of several runs, in microseconds.
fn time<T>(runs: usize, job: impl Fn() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(job());
        start.elapsed().as_secs_f64() * 1e6
    };
    (0..runs).map(once).fold(f64::INFINITY, f64::min)
}

fn against_comrak(plans: &[String]) {
    assert!(plans.iter().all(|plan| plangate::check(plan).valid));
    let per_plan =
        |job: &dyn Fn(&str)| time(1, || plans.iter().for_each(|plan| job(plan))) / plans.len() as f64;
    let options = comrak::Options::default();
    let (mut bare, mut check) = (f64::INFINITY, f64::INFINITY);
    // Taking turns gives both the same machine, however its load varies.
    for _ in 0..30 {
        bare = bare.min(per_plan(&|plan| {
            _ = black_box(comrak::parse_document(&comrak::Arena::new(), plan, &options))
        }));
        check = check.min(per_plan(&|plan| drop(black_box(plangate::check(plan)))));
    }
    println!("check {check:.1} µs a plan, bare comrak {bare:.1} µs: {:.2} of its time", check / bare);
}

fn growth() {
    let create = |fence: &str, nth| {
        format!(
            "\n### `CREATE`\n- **File Path:** {nth}.md\n- **Description:** A page.\n{fence}md\n```sh\nmake\n```\n{fence}\n"
        )
    };
    let plan =
        |size: usize, fence| HEADER.to_owned() + &(0..size).map(|nth| create(fence, nth)).collect::<String>();
    let compare = |name: &str, input: &dyn Fn(usize) -> String, job: &dyn Fn(&str) -> bool| {
        let [small, large] = [1000, 10_000].map(input).map(|text| time(15, || assert!(job(&text))));
        println!(
            "{name}: 1,000 units {:.2} ms, 10,000 units {:.2} ms: {:.1} times",
            small / 1e3,
            large / 1e3,
            large / small
        );
    };
    let (empty, prose) = (
        MemoryWorkspace::default(),
        "## About __init__\n\n**A:** 1\n**B:** 2\n\nSome `text`.\n\n```sh\nmake\n```\n\n",
    );
    compare("check", &|size| plan(size, "````"), &|text| plangate::check(text).valid);
    compare("fix", &|size| plan(size, "```"), &|text| plangate::fix(text, Safety::Safe).report.valid);
    compare("pre-flight", &|size| plan(size, "````"), &|text| Validator::new().check_in(text, &empty).valid);
    compare("tidy", &|size| prose.repeat(size), &|text| {
        tidy::tidy(text, &tidy::Options::default()).text != text
    });
    compare("lesson", &|size| "## Hook\nSay: Hello.\n\nMore.\nAsk: Why?\n".repeat(size), &|text| {
        lesson::parse(text).warnings.is_empty()
    });
}

fn streams() {
    let line = |nth: usize| format!("    total_{nth} = compute(items[{}], limit={})\n", nth % 97, nth * 7);
    for lines in [40, 1] {
        let code: String = (0..lines).map(line).collect();
        let create = |nth| {
            format!(
                "\n### `CREATE`\n- **File Path:** {nth}.py\n- **Description:** A.\n```python\ndef f():\n{code}```\n"
            )
        };
        let plan = |bytes: usize| {
            HEADER.to_owned() + &(0..bytes / create(1000).len()).map(create).collect::<String>()
        };
        let validator = Validator::new();
        let push_all = |text: &str| {
            let mut stream = validator.stream("");
            text.as_bytes().chunks(16).for_each(|chunk| _ = black_box(stream.push(chunk)));
            assert!(stream.finish(None).1.valid);
        };
        let (small, large) = (plan(1_000_000), plan(10_000_000));
        let (check, pushed) = (time(15, || validator.check(&small)), time(15, || push_all(&small)));
        println!(
            "a 1 MB stream of {lines}-line files: {:.1} ms, {:.1} times one check; 10 MB: {:.1} times that",
            pushed / 1e3,
            pushed / check,
            time(5, || push_all(&large)) / pushed
        );
    }
}

fn missing_find() {
    let line = |nth: usize| format!("    total_{nth} = compute(items[{}], limit={})\n", nth % 97, nth * 7);
    for size in [1000, 10_000, 100_000] {
        let workspace = MemoryWorkspace::from_iter([(
            "a.py",
            format!("def f():\n{}", (0..size).map(line).collect::<String>()),
        )]);
        let plan = |find: &str| {
            format!(
                "{HEADER}### `EDIT`\n- File Path: a.py\n- Description: d\n#### `FIND:`\n```\n{find}```\n#### `REPLACE:`\n```\n    pass\n```\n"
            )
        };
        let find: String = (size / 2..size / 2 + 20).map(line).collect();
        let (found, missing) = (plan(&find), plan(&find.replacen("limit", "limits", 1)));
        let check = |text: &str| Validator::new().check_in(text, &workspace);
        assert!(check(&found).valid && check(&missing).diagnostics[0].detail.is_some());
        let [miss, hit, alone] =
            [time(30, || check(&missing)), time(30, || check(&found)), time(30, || plangate::check(&found))];
        println!(
            "a 20-line FIND in {size} lines: missing {miss:.0} µs, found {hit:.0} µs, without a workspace {alone:.0} µs"
        );
    }
}
