//! Keeps the sizes of a case within what can be held, written and checked.

use gridcheck_description::{
    Context, Expr, Extremes, Field, Node, Number, Over, Series, Size, Slot,
};
use smallvec::SmallVec;

use super::Draft;

/// The text of one block, and that of all together.
const MAX_BYTES: [f64; 2] = [64e6, 128e6];

/// The steps of the `for`s of one rule.
const MAX_STEPS: f64 = 1e7;

/// What is known of a case when a size has just been drawn.
struct Outlook<'a, 'b> {
    draft: &'b Draft<'a>,
    context: Context<'b>,
    /// The size.
    field: usize,
    /// Those of the `for`s around the expression that is looked at.
    variables: SmallVec<[Extremes; 2]>,
}

impl Draft<'_> {
    /// Whether the sizes up to this one leave every block within the scope's cells, and its text
    /// within its share of an input.
    pub(super) fn leaves_room(&self, slot: Slot) -> bool {
        let (description, mut outlook) = (
            self.description,
            Outlook {
                draft: self,
                context: self.context().beside(slot),
                field: slot.field,
                variables: SmallVec::new(),
            },
        );
        let sharers = description.blocks.len()
            - usize::from(description.fields.iter().all(|it| it.block > 0 || it.shape.is_none()));
        let room =
            MAX_BYTES[0].min(MAX_BYTES[1] / (sharers * description.case_counts().start()) as f64);
        let fits = |block: usize| {
            let own = description.fields[description.blocks[block].fields.clone()]
                .iter()
                .filter(|it| it.block == block);
            let (cells, bytes) = own
                .map(|field| outlook.extent(field))
                .fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
            let rounds = outlook.rounds(block);
            rounds * cells <= self.style.scope().max_cells as f64 && rounds * bytes <= room
        };
        let mut open = (0..description.blocks.len())
            .filter(|&it| description.blocks[it].fields.end > slot.field);
        open.all(fits)
            && description
                .rules
                .iter()
                .all(|rule| outlook.steps(&rule.expr, outlook.rounds(rule.block)) <= MAX_STEPS)
    }
}

impl Outlook<'_, '_> {
    fn is_open(&self, block: usize) -> bool {
        self.draft.description.is_within(self.context.binding.round.block, block)
    }

    /// Numbers that are drawn are what they are, and later ones are taken at their least.
    fn leaf(&self, leaf: &Node) -> Option<Extremes> {
        let description = self.draft.description;
        match leaf {
            Node::Field(access)
                if access.path.is_here()
                    && access.field <= self.field
                    && self.is_open(access.path.block) =>
            {
                Some([self.context.case.number(self.context.slot_of(access.field)); 2].into())
            }
            Node::Index(block) => {
                let repeat = description.blocks[*block].repeat.as_ref()?;
                let first = self.middle(&repeat.first) as Number;
                Some((first, first + self.middle(&repeat.count.exprs()[0]).max(1.0) as Number - 1))
            }
            Node::Variable(variable) => self.variables.get(*variable).copied(),
            _ => description.leaf_extremes(leaf).map(|(least, _)| (least, least)),
        }
    }

    fn middle(&self, expr: &Expr) -> f64 {
        expr.extremes(&|leaf| self.leaf(leaf))
            .map_or(1.0, |(least, greatest)| (least as f64 + greatest as f64) / 2.0)
    }

    fn length(&self, size: &Size) -> f64 {
        if let Size::Stated(size) = size { self.middle(size).max(1.0) } else { 1.0 }
    }

    /// A size that has a share of a sum is bounded by that, and not by the rounds that it is in.
    fn rounds(&self, block: usize) -> f64 {
        let (description, is_shared) =
            (self.draft.description, self.draft.shares(self.field).next().is_some());
        let counted = description.ancestry(block).filter(|&it| !(is_shared && self.is_open(it)));
        counted
            .filter_map(|it| description.blocks[it].repeat.as_ref())
            .map(|it| self.length(&it.count))
            .product()
    }

    /// The cells and bytes of a field in one round.
    fn extent(&self, field: &Field) -> (f64, f64) {
        let items: f64 =
            field.shape.iter().flat_map(|it| &it.sizes).map(|it| self.length(it)).product();
        (
            if field.shape.is_some() || field.block > 0 { items } else { 0.0 },
            items * item_bytes(field),
        )
    }

    /// Those of the `for`s in an expression that is worked out so many times.
    fn steps(&mut self, expr: &Expr, times: f64) -> f64 {
        match &expr.node {
            Node::Steady(block, inner) => self.steps(inner, self.rounds(*block)),
            Node::OfTerms(_, all) => all.iter().map(|it| self.steps_of_series(it, times)).sum(),
            _ => expr.parts().into_iter().map(|part| self.steps(part, times)).sum(),
        }
    }

    fn steps_of_series(&mut self, series: &Series, mut times: f64) -> f64 {
        let (outer, mut steps) = (self.variables.len(), 0.0);
        match &series.over {
            Over::Rounds(path) => times = times.max(self.rounds(path.block)),
            Over::Loops(loops) => {
                for [first, last] in loops.iter().map(|it| &it.ends) {
                    let (first, last) = (self.middle(first), self.middle(last));
                    self.variables.push((first as Number, last.max(first) as Number));
                    times *= (last - first + 1.0).max(1.0);
                }
                steps = times;
            }
        }
        steps += series.terms.iter().map(|term| self.steps(term, times)).sum::<f64>();
        self.variables.truncate(outer);
        steps
    }
}

/// The text of an item, with a sign and a blank.
fn item_bytes(field: &Field) -> f64 {
    let digits = |(least, greatest): Extremes| least.abs().max(greatest.abs()).max(1).ilog10() + 1;
    if field.alphabet().is_some() {
        2.0
    } else {
        f64::from(field.extremes.map_or(19, digits).max(10) + 2)
    }
}
