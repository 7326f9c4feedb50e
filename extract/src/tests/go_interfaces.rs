//! Go types satisfy interfaces as its type checker has it.

use graph::EdgeKind::{Implements, Overrides};

use super::{Project, check};

#[test]
fn parameter_and_result_types_must_be_the_same() {
    check(
        &[Implements, Overrides],
        "//- a.go
package m
type Getter interface { Get(key string, more ...rune) ([]byte, error) }
type Cache struct{}
func (*Cache) Get(string, ...int32) (data []uint8, err error)
type Grid struct{}
func (Grid) Get(row int, more ...rune) ([]byte, error)
type Listed struct{}
func (Listed) Get(key string, more []rune) ([]byte, error)
type Pointing struct{}
func (Pointing) Get(key string, more ...rune) (*[]byte, error)
type Copy Cache",
        "a.go#Cache implements a.go#Getter?
         a.go#Cache.Get overrides a.go#Getter.Get?",
    );
}

#[test]
fn a_type_is_told_by_its_package_and_not_by_its_spelling() {
    check(
        &[Implements],
        r#"//- go.mod
module m
//- api/a.go
package api
import ("io/fs"; "far/apps/v1")
type Item struct{}
type Store interface { Get(fs.FileInfo) *Item; Put(v1.Job) }
type closed interface { shut() }
//- good/a.go
package good
import ("os"; ours "m/api"; apps "far/apps/v1")
type T struct{}
func (T) Get(os.FileInfo) *ours.Item
func (T) Put(apps.Job)
func (T) shut()
//- own/a.go
package own
import ("os"; "far/apps/v1")
type Item struct{}
type T struct{}
func (T) Get(os.FileInfo) *Item
func (T) Put(v1.Job)
//- batch/a.go
package batch
import ("os"; "m/api"; "far/batch/v1")
type T struct{}
func (T) Get(os.FileInfo) *api.Item
func (T) Put(v1.Job)"#,
        "good/a.go#T implements api/a.go#Store?",
    );
}

#[test]
fn aliases_on_either_side_and_type_parameters_match_what_they_stand_for() {
    check(
        &[Implements],
        "//- a.go
package m
type Row struct{}
type Rows = []Row
type Page = Rows
type ByAlias interface { Next() Page }
type Plain interface { Next() []Row }
type Source[T any] interface { Next() T }
type Direct struct{}
func (Direct) Next() []Row
type Aliased struct{}
func (Aliased) Next() Rows
type Queue[T any] struct{}
func (Queue[T]) Next() []T
type Other struct{}
func (Other) Next() Row",
        "a.go#Aliased implements a.go#ByAlias?
         a.go#Aliased implements a.go#Plain?
         a.go#Aliased implements a.go#Source?
         a.go#Direct implements a.go#ByAlias?
         a.go#Direct implements a.go#Plain?
         a.go#Direct implements a.go#Source?
         a.go#Other implements a.go#Source?
         a.go#Queue implements a.go#ByAlias?
         a.go#Queue implements a.go#Plain?
         a.go#Queue implements a.go#Source?",
    );
}

#[test]
fn an_interface_that_only_embeds_others_has_implementations_too() {
    check(
        &[Implements],
        "//- a.go
package m
type Reader interface { Read() }
type Writer interface { Write() }
type Both interface { Reader; Writer }
type File struct{}
func (File) Read()
func (File) Write()
type Pipe struct{}
func (Pipe) Read()",
        "a.go#File implements a.go#Both?
         a.go#File implements a.go#Reader?
         a.go#File implements a.go#Writer?
         a.go#Pipe implements a.go#Reader?",
    );
}

#[test]
fn only_the_least_deeply_embedded_member_of_a_name_counts() {
    let project = Project::new(
        "//- a.go
package m
type Lister interface { List() int }
type Right struct{}
func (Right) List() int
type Wrong struct{}
func (Wrong) List() string
type Keys interface { List() string }
type DeepRight struct { Right }
type AlsoDeepRight struct { Right }
type DeepWrong struct { Wrong }
type Nearest struct { DeepWrong; Right }
type Hidden struct { DeepRight; Wrong }
type Tied struct { Right; Keys }
type Diamond struct { DeepRight; AlsoDeepRight }
type Field struct { Right; List int }
type Circle struct { *Circle; Right }
type Copy DeepRight
type CopyOfCopy Copy
type Bare Right
type BareAgain Bare",
    );
    let edges = project.edges(&[Implements]);
    let listers: Vec<_> = edges
        .iter()
        .filter_map(|edge| edge.strip_suffix(" implements a.go#Lister?"))
        .map(|class| class.trim_start_matches("a.go#"))
        .collect();
    let expected = [
        "AlsoDeepRight",
        "Circle",
        "Copy",
        "CopyOfCopy",
        "DeepRight",
        "Nearest",
        "Right",
    ];
    assert_eq!(listers, expected);
}

#[test]
fn methods_are_promoted_through_as_many_types_as_a_type_may_have_bases() {
    let wrapper = |number| format!("type T{} struct {{ T{number} }}\n", number + 1);
    let project = Project::new(&format!(
        "//- a.go\npackage m\ntype Runner interface {{ Run() }}\n\
         type T0 struct{{}}\nfunc (T0) Run()\n{}",
        String::from_iter((0..70).map(wrapper))
    ));
    let edges = project.edges(&[Implements]);
    assert!(edges.contains("a.go#T64 implements a.go#Runner?"));
    assert!(!edges.contains("a.go#T65 implements a.go#Runner?"));
}

#[test]
fn any_number_of_packages_can_have_interfaces_with_the_same_methods() {
    let edges = |result: &str| {
        let package = |number| {
            format!(
                "//- p{number}/a.go\npackage p\ntype Item struct{{}}\n\
                 type Store interface {{ Get() {result} }}\ntype T struct{{}}\nfunc (T) Get() {result}\n"
            )
        };
        Project::new(&String::from_iter((0..50).map(package))).edges(&[Implements])
    };
    let with_own_types = edges("Item");
    assert_eq!(with_own_types.len(), 50);
    assert!(with_own_types.contains("p49/a.go#T implements p49/a.go#Store?"));
    assert_eq!(edges("string").len(), 50 * 50);
}
