//! The sizes and numbers of a case that its cost may grow with, and the same case at other values of each.

use gridcheck_description::{Case, Description, Number, Role, Slot};

use super::repair::Repair;
use super::reshape::{self, Axis, Growth};
use super::{Dice, Space};

/// A narrower range shows no law.
const FEWEST_VALUES: Number = 8;

/// One size or number that stands outside every `repeat`.
pub struct CaseSize {
    /// What the user calls it.
    pub name: String,
    /// The least value that its bounds allow in this case.
    pub least: Number,
    /// The one that it has.
    pub value: Number,
    /// The greatest.
    pub limit: Number,
    place: CaseSizePlace,
}

enum CaseSizePlace {
    Length(Axis),
    Number(Slot),
}

impl CaseSize {
    /// Those of a case, sizes first.
    pub fn all(description: &Description, case: &Case) -> Vec<Self> {
        let outermost =
            |slot: Slot| Some(&description.fields[slot.field]).filter(|it| it.block == 0);
        let length = |axis| {
            let name = match axis {
                Axis::Stated(slot) => outermost(slot)?.name.clone(),
                Axis::Free(slot, dimension) => {
                    let field = outermost(slot)?;
                    format!(
                        "{}({})",
                        if field.is_grid() { ["rows", "columns"][dimension] } else { "len" },
                        field.name
                    )
                }
                Axis::Items(..) => return None,
            };
            let (lengths, value) = (axis.lengths(description, case)?, axis.length(case) as Number);
            let (least, limit) = (*lengths.start() as Number, *lengths.end() as Number);
            Some(Self { name, least, value, limit, place: CaseSizePlace::Length(axis) })
        };
        let number = |(slot, value)| {
            let name = outermost(slot).filter(|it| it.role == Role::Free)?.name.clone();
            let (least, limit) = description.range_at(case, slot)?.into_inner();
            Some(Self { name, least, value, limit, place: CaseSizePlace::Number(slot) })
        };
        let all = reshape::axes(description, case)
            .filter_map(length)
            .chain(case.numbers().filter_map(number));
        all.filter(|it| it.limit - it.least.max(0) >= FEWEST_VALUES).collect()
    }

    /// A valid case with this value, and otherwise as near to this one as may be.
    pub fn set(&self, space: Space, case: &Case, value: Number, dice: &mut Dice) -> Option<Case> {
        let description = space.description;
        let mut case = match self.place {
            CaseSizePlace::Length(axis) => {
                let length = usize::try_from(value).ok()?;
                reshape::resize(description, case, axis, length, [length; 2], Growth::Tile)?
            }
            CaseSizePlace::Number(slot) => {
                let mut case = case.clone();
                case.set_number(slot, value);
                reshape::refit(description, &case)?
            }
        };
        Repair::new(description).all(&mut case, dice);
        let is_valid = description.check_case(&case).is_ok()
            && description.fit_together(std::slice::from_ref(&case));
        (is_valid && space.admits(&case)).then_some(case)
    }
}
