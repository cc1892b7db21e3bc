//! What must stay as it is in every release: the dice that a seed gives, and stored formats.

use dice_core::{Die, Expr, Roller, Seeded, Value};
use dice_notation::parse;
use dice_notation::stored::{Stored, StoredTrace};
use dice_report::{File, Reporter, Request};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, to_value};

fn read(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../../fixtures/{name}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

fn open<T: DeserializeOwned>(name: &str) -> T {
    serde_json::from_str(&read(name)).unwrap()
}

/// Whether `now` is `then`, perhaps with more fields.
fn holds(now: &Json, then: &Json) -> bool {
    match (now, then) {
        (Json::Object(now), Json::Object(then)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| holds(now, then)))
        }
        (Json::Array(now), Json::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(a, b)| holds(a, b))
        }
        _ if now.is_f64() => then
            .as_f64()
            .is_some_and(|then| (now.as_f64().unwrap() - then).abs() <= then.abs() * 1e-14),
        _ => now == then,
    }
}

#[test]
fn a_seed_draws_the_pinned_faces() {
    #[derive(Deserialize)]
    struct Pinned {
        seed: u64,
        sides: u64,
        faces: Vec<i64>,
    }
    for Pinned { seed, sides, faces } in open::<Vec<Pinned>>("seeds/faces.json") {
        let totals: Result<Vec<_>, _> =
            Roller::seeded(seed).totals(&Die::standard(sides).unwrap(), faces.len()).collect();
        assert_eq!(totals.unwrap(), faces, "seed {seed}, d{sides}");
    }
}

#[test]
fn stored_rolls_are_what_their_seeds_still_give() {
    for then in open::<Vec<Json>>("stored/rolls-1.json") {
        let mut then = then.as_object().unwrap().clone();
        let seed = then.remove("seed").unwrap().as_str().unwrap().parse().unwrap();
        let trace =
            Roller::seeded(seed).roll(&parse(then["notation"].as_str().unwrap()).unwrap()).unwrap();
        assert!(holds(&to_value(&trace).unwrap(), &then.into()), "{trace}");
    }
}

#[test]
fn stored_rolls_open_whole() {
    for mut then in
        ["stored/rolls-1.json", "stored/choices-1.json"].into_iter().flat_map(open::<Vec<Json>>)
    {
        let trace: &StoredTrace = &serde_json::from_value(then.clone()).unwrap();
        then.as_object_mut().unwrap().remove("seed");
        assert!(holds(&to_value(trace).unwrap(), &then), "{trace:?}");
    }
}

#[test]
fn stored_generators_go_on_with_their_dice() {
    #[derive(Deserialize)]
    struct Sample {
        seed: String,
        d100s_before: usize,
        generator: Json,
        next_d100s: Vec<i64>,
    }
    let d100 = Die::standard(100).unwrap();
    for sample in open::<Vec<Sample>>("stored/generators-1.json") {
        let mut roller = Roller::seeded(sample.seed.parse().unwrap());
        roller.totals(&d100, sample.d100s_before).for_each(drop);
        assert!(holds(&to_value(roller.source()).unwrap(), &sample.generator));

        let mut resumed = Roller::new(serde_json::from_value::<Seeded>(sample.generator).unwrap());
        assert_eq!(resumed.source(), roller.source());
        let totals: Result<Vec<_>, _> = resumed.totals(&d100, sample.next_d100s.len()).collect();
        assert_eq!(totals.unwrap(), sample.next_d100s);
    }
}

#[test]
fn stored_odds_keep_their_fields_and_open_whole() {
    for then in open::<Vec<Json>>("stored/odds-1.json") {
        let roll = parse(then["notation"].as_str().unwrap()).unwrap();
        let mut now = to_value(dice_odds::odds(&roll).unwrap()).unwrap();
        (now["format"], now["notation"]) = (1.into(), to_value(&roll).unwrap());
        assert!(holds(&now, &then), "{roll}");

        let read: dice_odds::Distribution = serde_json::from_value(then.clone()).unwrap();
        let mut again = to_value(read).unwrap();
        (again["format"], again["notation"]) = (1.into(), now["notation"].clone());
        assert!(holds(&again, &then), "{roll}");
    }
}

#[test]
fn stored_requests_and_files_give_the_same_records() {
    #[derive(Deserialize)]
    struct Sample {
        request: Request,
        file: Option<String>,
        records: Json,
    }
    let files = ["stored/requests-1.json", "stored/play-requests-1.json"];
    for Sample { mut request, file, records } in files.into_iter().flat_map(open::<Vec<Sample>>) {
        request.files.extend(file.map(|name| File::new(&name, read(&format!("stored/{name}")))));
        let now = to_value(Reporter::default().run(&request).unwrap()).unwrap();
        assert!(holds(&now, &records), "{now}");
    }
}

#[test]
fn stored_expressions_and_values_open_whole() {
    let expressions: Vec<Stored> = open("stored/expressions-1.json");
    assert_eq!(to_value(expressions).unwrap(), open::<Json>("stored/expressions-1.json"));
    let values: Vec<Value> = open("stored/values-1.json");
    assert_eq!(to_value(values).unwrap(), open::<Json>("stored/values-1.json"));
}

#[test]
fn reading_validates_as_building_does() {
    assert!(serde_json::from_str::<Stored>("\"4d6kh5\"").is_err());
    assert!(serde_json::from_str::<Value>(r#"{"value": 0.5, "exact": "1/3"}"#).is_err());
    let options = dice_notation::Options::default().with_die("e", Die::numeric([2, 4, 6]).unwrap());
    let registered: Expr = options.parse("2d:e").unwrap();
    let stored = serde_json::to_string(&Stored(registered.clone())).unwrap();
    assert_eq!((registered.to_string().as_str(), stored.as_str()), ("2d:e", "\"2d[2,4,6]\""));
}
