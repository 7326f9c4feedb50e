//! `package`.

use graph::{NodeId, Place, Plan, Section};
use heal::{Freshness, HealedPackage, Package, State, Timestamp};
use staleness::Class;

use super::PlanReader;
use super::results::{PackageEntry, SectionPackage, SidecarReport};
use crate::failure::{Result, not_ready};
use crate::search::similar::near_any;
use crate::{Data, SearchHit};

impl PlanReader<'_> {
    pub fn package(&self, plan: &str, section: Option<&str>) -> Result<Data> {
        if section.is_none()
            && let Some(Place {
                plan,
                section: Some(section),
            }) = self.place_named(plan)?
        {
            self.warn_of_problems([plan])?;
            return self.one_package(plan, section);
        }
        self.about_plan(plan, |plan| {
            let Some(key) = section else {
                return self.open_packages(plan);
            };
            let key = self.path_from_root(key);
            match plan.section_named(key.strip_prefix(&format!("{}#", plan.name)).unwrap_or(&key)) {
                Some(section) => self.one_package(plan, section),
                None => {
                    self.warn(format!("the plan `{}` has no section `{key}`", plan.name));
                    Ok(self.no_match(&key, plan.sections.iter().map(|section| &section.id)))
                }
            }
        })
    }

    fn one_package(&self, plan: &Plan, section: &Section) -> Result<Data> {
        let (healed, _) = self.heal_package(plan, section)?;
        let sidecar = self.report(&healed);
        Ok(Data::Package(Box::new(SectionPackage {
            sidecar,
            similar: self.similar_code(&healed.sidecar.package)?,
            package: healed.sidecar.package,
        })))
    }

    fn similar_code(&self, package: &Package) -> Result<Option<Vec<SearchHit>>> {
        let embedding = self.healer.embedding(self.code, self.healed);
        if embedding.view.is_none() {
            return Ok(None);
        }
        let ids = package.symbols.iter().map(|symbol| {
            NodeId::new(
                &*symbol.path,
                symbol.id.get(symbol.path.len() + 1..).unwrap_or_default(),
            )
        });
        let hits = near_any(self.workspace, self.code, &embedding, &Vec::from_iter(ids))?;
        self.others
            .borrow_mut()
            .insert(Class::Embedding, embedding.freshness);
        Ok(Some(hits))
    }

    /// Heals the package of every open section, whichever page is listed.
    fn open_packages(&self, plan: &Plan) -> Result<Data> {
        let mut entries = Vec::new();
        for section in plan
            .sections
            .iter()
            .filter(|section| section.stage.is_open())
        {
            let (healed, freshness) = self.heal_package(plan, section)?;
            entries.push(PackageEntry {
                id: section.id.to_string(),
                sidecar: self.report(&healed),
                state: freshness.state,
                stale: freshness.state != State::Fresh,
                indexed_at: freshness
                    .indexed_at
                    .unwrap_or(Timestamp(std::time::UNIX_EPOCH)),
            });
        }
        Ok(Data::Packages(self.page.cut(entries)))
    }

    fn heal_package(&self, plan: &Plan, section: &Section) -> Result<(HealedPackage, Freshness)> {
        let healed =
            self.healer
                .heal_section_package((self.code, self.healed), &self.index, plan, section);
        let package = healed
            .view
            .ok_or_else(|| not_ready(Class::Package, &healed.freshness))?;
        let mut worst = self.others.borrow_mut();
        if worst
            .get(&Class::Package)
            .is_none_or(|other| healed.freshness.is_worse_than(other))
        {
            worst.insert(Class::Package, healed.freshness.clone());
        }
        Ok((package, healed.freshness))
    }

    fn report(&self, healed: &HealedPackage) -> SidecarReport {
        let inside = healed.path.strip_prefix(&self.workspace.settings().root);
        SidecarReport {
            path: inside.unwrap_or(&healed.path).display().to_string(),
            generated_at_sha: healed.sidecar.generated_at_sha.clone(),
            changed: healed.change,
        }
    }
}
