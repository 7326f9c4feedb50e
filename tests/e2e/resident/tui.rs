//! `tui`: its screens, and once the real program in a real terminal.
//!
//! `UPDATE_SCREENS=1 cargo test tui` writes the screens anew. They hold no times.

use query::{Service, Workspace};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::KeyCode;
use ratatui::style::Color;
use tui::{App, Effect, Place};

use crate::support::{REFUND, Repo, SHOP, assert_contains, eventually};

struct Screen {
    app: App,
    service: Service,
}

impl Screen {
    fn press(&mut self, keys: impl IntoIterator<Item = KeyCode>) -> Option<Effect> {
        let mut effect = None;
        for key in keys {
            effect = self.app.press(key.into());
        }
        // The jobs run twice, so that the bar shows what the other queries have built.
        for _ in 0..2 {
            self.app.recheck();
            while let Some(job) = self.app.next_job() {
                self.app.finish(&job, job.run(&self.service));
            }
        }
        effect
    }

    fn draw(&self, width: u16, height: u16) -> TestBackend {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        terminal.draw(|frame| self.app.draw(frame)).unwrap();
        terminal.backend().clone()
    }
}

fn typed(text: &str) -> Vec<KeyCode> {
    text.chars().map(KeyCode::Char).collect()
}

fn has_yellow_stale_badge(drawn: &TestBackend) -> bool {
    drawn.buffer().content.windows(2).any(|cells| {
        cells[0].symbol() == "[" && cells[1].symbol() == "S" && cells[1].fg == Color::Yellow
    })
}

#[test]
fn the_panes_show_answers_and_badge_what_is_stale() {
    let repo = crate::plans::billing();
    repo.write("docs/rates.md", "# Rates\nThe `tax` is in `lib.py`.\n");
    let mut settings = settings::Settings::defaults(repo.root.clone());
    settings.set_ttl(std::time::Duration::from_secs(3600));
    let mut screen = Screen {
        app: App::default(),
        service: Service::new(Workspace::new(settings)),
    };
    let mut shown = String::new();
    for keys in [
        vec![],
        typed("tax amount"),
        vec![KeyCode::Right],
        vec![KeyCode::Right; 2],
        vec![KeyCode::Right],
    ] {
        screen.press(keys);
        shown += &format!("{}\n", screen.draw(90, 11));
    }
    screen.press([KeyCode::Right, KeyCode::Right, KeyCode::Tab]);
    let effect = screen.press([KeyCode::Enter]);
    assert_eq!(
        effect,
        Some(Effect::Edit(Place {
            path: "app.py".to_owned(),
            line: 3
        }))
    );

    repo.sh("echo >>lib.py");
    for keys in [
        vec![],
        [
            vec![KeyCode::Tab],
            typed("tax amount"),
            vec![KeyCode::Enter],
        ]
        .concat(),
    ] {
        screen.press(keys);
        let drawn = screen.draw(90, 18);
        assert!(has_yellow_stale_badge(&drawn));
        shown += &format!("{drawn}\n");
        screen.draw(1, 1);
    }
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/e2e/resident/screens.txt"
    );
    if std::env::var_os("UPDATE_SCREENS").is_some() {
        std::fs::write(path, &shown).unwrap();
    }
    assert!(shown == std::fs::read_to_string(path).unwrap(), "{shown}");
}

#[test]
fn space_steps_into_a_caller_or_callee_and_backspace_returns_to_the_same_row() {
    let repo = Repo::new(SHOP);
    repo.write(
        "refund.py",
        format!("{REFUND}def undo():\n    refund()\nundo()\n"),
    );
    let settings = settings::Settings::defaults(repo.root.clone());
    let mut screen = Screen {
        app: App::default(),
        service: Service::new(Workspace::new(settings)),
    };
    let step = KeyCode::Char(' ');
    let mut after = |keys: &[KeyCode]| {
        screen.press(keys.iter().copied());
        screen.draw(100, 12).to_string()
    };
    after(&typed("tax amount"));
    assert_contains(after(&[KeyCode::Right, KeyCode::Tab]), "Space step in");
    // The second step comes before the rows of the first, and must not take the old ones.
    let at_refund = after(&[KeyCode::Down, step, step]);
    assert_contains(&at_refund, " tax › refund ─");
    assert_contains(&at_refund, "refund.undo  refund.py:5");
    assert_contains(after(&[step]), " tax › refund › undo ");
    // The caller is now the file's top level.
    assert_contains(after(&[step, KeyCode::Left]), "1 from lib import tax");

    assert_contains(after(&[KeyCode::Backspace]), "refund.py  refund.py:6");
    assert_contains(after(&[KeyCode::Right]), "refund.refund  refund.py:2");
    assert_contains(after(&[step]), "undo › refund ");
    assert!(!after(&[KeyCode::Backspace; 4]).contains('›'));
    let place = Place {
        path: "refund.py".to_owned(),
        line: 3,
    };
    assert_eq!(screen.press([KeyCode::Enter]), Some(Effect::Edit(place)));

    screen.press([step]);
    screen.press([KeyCode::BackTab, KeyCode::Down]);
    assert!(!screen.draw(100, 12).to_string().contains('›'));
}

#[test]
fn enter_opens_the_editor_at_the_line_and_the_screen_follows_the_edit() {
    let repo = Repo::new(SHOP);
    if repo.command("tmux").arg("-V").output().is_err() {
        return crate::server::leave_out("it needs tmux");
    }
    repo.write(
        "../editor",
        "echo \"$1\" >../opened; echo '    edited()' >>\"$2\"",
    );
    let tmux = |arguments: &str| repo.sh(&format!("tmux -S ../socket {arguments}"));
    tmux(
        "new-session -d -x 100 -y 20 'EDITOR=\"sh ../editor\" \"$BINARY\" tui; echo $? >../ended'",
    );
    let shows = |text: &str| eventually(text, || tmux("capture-pane -p").contains(text));
    shows("Type a name");
    tmux("send-keys -l bill");
    shows("return tax(1)");
    tmux("send-keys Enter");
    shows("edited()");
    tmux("send-keys Escape");
    eventually("the end", || {
        repo.sh("cat ../opened ../ended || :") == "+2\n0\n"
    });
}
