//! The ways in which a C# value gets its type.

use graph::EdgeKind;

use super::Project;

/// Checks that each of `bodies`, as that of a method with these `parameters`, calls `Pot.Pour`.
#[track_caller]
fn check_pours(parameters: &str, bodies: &[&str]) {
    for body in bodies {
        let fixture = format!(
            "//- A.cs
class Pot {{ public void Pour() {{}} public int Size; }}
class Cup {{ public void Pour() {{}} }}
record Tray(Pot Pot, Cup Cup);
delegate void Server(Pot pot);
class Shelf<T> : IEnumerable<T> {{
  public void Add(Action<T> f) {{}}
  public U Map<U>(Func<T, U> f) => default;
  public void With<U>(Action<U> f, U value, int times = 1) {{}}
}}
class Use(Pot own) {{ async Task F({parameters}) {{ {body} }} }}"
        );
        let mut calls = Project::new(&fixture).edges(&[EdgeKind::Calls]);
        calls.retain(|call| call.contains("Pour"));
        assert_eq!(
            Vec::from_iter(calls),
            ["A.cs#Use.F calls A.cs#Pot.Pour?"],
            "{body}"
        );
    }
}

#[test]
fn a_dictionary_gives_its_keys_and_values() {
    check_pours(
        "Dictionary<Cup, Pot> pots, IReadOnlyDictionary<Pot, Cup> cups",
        &[
            "foreach (var pair in pots) pair.Value.Pour();",
            "foreach (var pair in cups) pair.Key.Pour();",
            "foreach (var (cup, pot) in pots) pot.Pour();",
            "foreach (var pot in pots.Values) pot.Pour();",
            "if (pots.TryGetValue(null, out var pot)) pot.Pour();",
            "pots[null].Pour();",
        ],
    );
}

#[test]
fn types_pass_through_linq() {
    check_pours(
        "Tray[] trays, Shelf<Pot> pots",
        &[
            "trays.Select(tray => tray.Pot).First().Pour();",
            "trays.Select(tray => { return tray.Pot; }).ToList().ForEach(pot => pot.Pour());",
            "trays.Select(tray => new { tray.Cup, Held = tray.Pot }).Single().Held.Pour();",
            "trays.GroupBy(tray => tray.Pot).First().Key.Pour();",
            "pots.Where(pot => pot.Size > 1).OrderBy(pot => pot.Size).Last().Pour();",
            "trays.OfType<Pot>().First().Pour();",
            "(from tray in trays let pot = tray.Pot select pot).First().Pour();",
        ],
    );
}

#[test]
fn await_gives_what_a_task_holds() {
    check_pours(
        "Task<Pot> task, ValueTask<Pot> quick, IAsyncEnumerable<Pot> stream",
        &[
            "(await task).Pour();",
            "var pot = await quick.ConfigureAwait(false); pot.Pour();",
            "(await Task.Run(async () => await task)).Pour();",
            "await foreach (var pot in stream) pot.Pour();",
        ],
    );
}

#[test]
fn a_lambda_gets_its_parameters_from_where_it_stands() {
    check_pours(
        "Shelf<Tray> shelf, Pot given, Func<Pot> make",
        &[
            "shelf.Map(tray => tray.Pot).Pour();",
            "shelf.With(pot => pot.Pour(), given);",
            "shelf.With(value: given, f: pot => pot.Pour());",
            "var made = new Shelf<Pot> { pot => pot.Pour() };",
            "Server serve = pot => pot.Pour();",
            "make().Pour();",
            "make?.Invoke().Pour();",
        ],
    );
}

#[test]
fn patterns_tuples_and_records_give_their_parts() {
    check_pours(
        "object any, Tray tray, (Cup First, Pot Second) pair, Pot[] pots",
        &[
            "if (any is Pot pot) pot.Pour();",
            "if (tray is { Pot: var pot }) pot.Pour();",
            "if (any is Tray(var pot, _) found) pot.Pour();",
            "if (pots is [var first, ..]) first.Pour();",
            "(any switch { Tray found => found.Pot, _ => null }).Pour();",
            "(any == null ? null : tray.Pot).Pour();",
            "(tray with { Cup = null }).Pot.Pour();",
            "var (pot, cup) = tray; pot.Pour();",
            "(var cup, var pot) = pair; pot.Pour();",
            "pair.Second.Pour();",
            "own.Pour();",
        ],
    );
}
