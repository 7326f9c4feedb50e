//! What a C# name can see: `using`s, projects, partial types and extension methods.

use super::check_calls;

const TWO_POTS: &str = "//- Lib/Tea.cs
namespace Tea; public class Pot { public static void Fill() {} }
//- Lib/Soup.cs
namespace Soup; public class Pot { public static void Fill() {} }
";

#[test]
fn a_global_using_holds_in_its_own_project() {
    let many: String = (0..70)
        .map(|n| format!("global using Other{n};\n"))
        .collect();
    check_calls(
        &format!(
            "{TWO_POTS}//- A/A.csproj
<Project />
//- A/Properties/Usings.cs
{many}global using Tea;
//- A/Use.cs
class UseA {{ void F() {{ Pot.Fill(); }} }}
//- A/Inner/Inner.csproj
<Project />
//- A/Inner/Usings.cs
global using static Soup.Pot;
//- A/Inner/Use.cs
class UseInner {{ void F() {{ Fill(); }} void G() {{ Pot.Fill(); }} }}
//- B/B.csproj
<Project />
//- B/Usings.cs
global using Kettle = Soup.Pot;
{many}
//- B/Use.cs
class UseB {{ void F() {{ Kettle.Fill(); }} void G() {{ Pot.Fill(); Fill(); }} }}"
        ),
        "A/Use.cs#UseA.F calls Lib/Tea.cs#Pot.Fill
         A/Inner/Use.cs#UseInner.F calls Lib/Soup.cs#Pot.Fill
         B/Use.cs#UseB.F calls Lib/Soup.cs#Pot.Fill",
    );
}

#[test]
fn project_files_state_usings() {
    check_calls(
        &format!(
            "{TWO_POTS}//- A/A.csproj
<Project><!-- <Using Include=\"Soup\" /> --><ItemGroup><Using Include=\"Tea\" /></ItemGroup></Project>
//- A/Use.cs
class UseA {{ void F() {{ Pot.Fill(); }} }}
//- B/Directory.Build.props
<Project><ItemGroup><Using Include='Soup.Pot' Static='true' /></ItemGroup></Project>
//- B/App/App.csproj
<Project />
//- B/App/Use.cs
class UseB {{ void F() {{ Fill(); }} }}"
        ),
        "A/Use.cs#UseA.F calls Lib/Tea.cs#Pot.Fill
         B/App/Use.cs#UseB.F calls Lib/Soup.cs#Pot.Fill",
    );
}

#[test]
fn a_namespace_comes_before_its_usings_which_may_be_relative() {
    check_calls(
        "//- Parts.cs
namespace App.Parts; class Lid { public static void Fit() {} } class Pot { public static void Fill() {} }
//- Pot.cs
namespace App; class Pot { public static void Fill() {} }
//- Use.cs
namespace App;
using Parts;
class Use { void F() { Lid.Fit(); Pot.Fill(); } }",
        "Use.cs#Use.F calls Parts.cs#Lid.Fit
         Use.cs#Use.F calls Pot.cs#Pot.Fill",
    );
}

#[test]
fn types_of_one_name_differ_by_their_type_parameters() {
    check_calls(
        "//- Result.cs
class Result { public void Show() {} }
//- ResultOfT.cs
class Result<T> { public void Show() {} }
//- Use.cs
class Use { void Plain(Result r) { r.Show(); } void Generic(Result<int> r) { r.Show(); } }",
        "Use.cs#Use.Plain calls Result.cs#Result.Show?
         Use.cs#Use.Generic calls ResultOfT.cs#Result.Show?",
    );
}

#[test]
fn each_part_of_a_partial_class_has_the_bases_of_all() {
    check_calls(
        "//- Base.cs
class Base { protected void Set() {} }
//- D.cs
partial class D : Base {}
//- Parts/D.cs
partial class D { void F() { Set(); } }",
        "Parts/D.cs#D.F calls Base.cs#Base.Set",
    );
}

#[test]
fn an_extension_method_is_found_for_a_receiver_of_an_outside_type() {
    check_calls(
        "//- Lib/Ext.cs
namespace Lib;
public static class Ext {
  public static IServiceCollection AddMail(this IServiceCollection s) => s;
  public static IServiceCollection AddJobs(this IServiceCollection s) => s;
  public static void Add(this IServiceCollection s, int n) {}
}
//- Web/Program.cs
using Lib;
var builder = WebApplication.CreateBuilder(args);
builder.Services.AddMail().AddJobs();
builder.Sizes.Add(1);
//- Web/WithoutUsing.cs
class Other { void F(IServiceCollection s) { s.AddMail(); } }",
        "Web/Program.cs calls Lib/Ext.cs#Ext.AddMail?
         Web/Program.cs calls Lib/Ext.cs#Ext.AddJobs?",
    );
}

#[test]
fn an_extension_method_must_suit_its_receiver_and_comes_after_its_methods() {
    check_calls(
        "//- A.cs
class Pot { public void Pour(int cups) {} }
static class Ext {
  public static void Pour(this Pot pot, int cups) {}
  public static void Pour(this Pot pot, string into) {}
  public static void Wash<T>(this IEnumerable<T> all) {}
  public static void Wash(this IEnumerable<Pot> all) {}
  extension(Pot pot) { public void Dry() { pot.Pour(1); } }
}
class Use {
  void Own(Pot pot) { pot.Pour(1); }
  void Extended(Pot pot) { pot.Pour(\"cup\"); }
  void Static(Pot pot) { Ext.Pour(pot, 1); }
  void Any(int[] all) { all.Wash(); }
  void Pots(List<Pot> all) { all.Wash(); }
  void Block(Pot pot) { pot.Dry(); }
}",
        "A.cs#Ext.Dry calls A.cs#Pot.Pour?
         A.cs#Use.Own calls A.cs#Pot.Pour?
         A.cs#Use.Extended calls A.cs#Ext.Pour~2?
         A.cs#Use.Static calls A.cs#Ext.Pour
         A.cs#Use.Any calls A.cs#Ext.Wash?
         A.cs#Use.Pots calls A.cs#Ext.Wash~2?
         A.cs#Use.Block calls A.cs#Ext.Dry?",
    );
}

#[test]
fn a_branch_for_an_older_platform_is_another_build() {
    check_calls(
        "//- A.cs
class A {
#if NET472 || !NET6_0_OR_GREATER
  void Put(int n) {}
#else
  void Put(int n) {}
#endif
  void Use() { Put(1); }
}",
        "A.cs#A.Use calls A.cs#A.Put?
         A.cs#A.Use calls A.cs#A.Put~2",
    );
}
