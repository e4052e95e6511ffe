//! Changes to TOML that someone has typed, which keep its comments, its order and its spelling of names.

use std::collections::{HashMap, VecDeque};

use anyhow::{Context, Result};
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, RawString, Table, Value};

/// Stands for a value whose line is to go. `toml_edit` would take the comments above that line away with it.
const REMOVED: &str = "'(removed by Minamo)'";

/// Hands the top table of `text` to `change`, and returns the text after that.
pub fn edit(text: &str, change: impl FnOnce(&mut Item) -> Result<()>) -> Result<String> {
    let (head, body) = split_head(text);
    let mut document: DocumentMut = body.parse()?;
    change(document.as_item_mut())?;
    let mut edited = String::new();
    for line in document.to_string().lines() {
        match line.split_once(REMOVED).map(|(_, comment)| comment.trim()) {
            Some("") => {}
            comment => edited.extend([comment.unwrap_or(line), if text.contains("\r\n") { "\r\n" } else { "\n" }]),
        }
    }
    Ok(format!("{head}{edited}"))
}

/// Parts off a byte order mark, and opening comments that a blank line sets apart, so that they stay at the top.
fn split_head(text: &str) -> (&str, &str) {
    let mut end = text.len() - text.trim_start_matches('\u{feff}').len();
    let mut read = end;
    for line in text[end..].split_inclusive('\n').take_while(|line| line.trim().chars().next().is_none_or(|c| c == '#'))
    {
        read += line.len();
        end = if line.trim().is_empty() { read } else { end };
    }
    text.split_at(end)
}

/// The names in a table, as they are spelled there.
pub fn names(table: &Item) -> Vec<String> {
    table.as_table_like().iter().flat_map(|table| table.iter()).map(|(name, _)| name.into()).collect()
}

fn spelling(table: &Item, name: &str) -> Option<String> {
    names(table).into_iter().find(|known| known == name || known.replace('-', "_").eq_ignore_ascii_case(name))
}

pub fn get<'a>(table: &'a mut Item, name: &str) -> Option<&'a mut Item> {
    let name = spelling(table, name)?;
    table.get_mut(name)
}

/// The table of this name within `parent`, which is added if it is not there.
pub fn table<'a>(parent: &'a mut Item, name: &str) -> &'a mut Item {
    let empty = if parent.is_inline_table() { toml_edit::value(InlineTable::new()) } else { toml_edit::table() };
    slot(parent, name).or_insert(empty)
}

fn slot<'a>(table: &'a mut Item, name: &str) -> &'a mut Item {
    let known = spelling(table, name);
    // The space before a closing brace would end up before a comma.
    if let (None, Some(inline)) = (&known, table.as_inline_table_mut())
        && let Some((_, last)) = inline.iter_mut().last().filter(|(_, last)| raw(last.decor().suffix()) == " ")
    {
        last.decor_mut().set_suffix("");
    }
    &mut table[known.as_deref().unwrap_or(name)]
}

/// Gives `name` a value, which is written as TOML. A new name goes last.
pub fn set(table: &mut Item, name: &str, text: &str) -> Result<()> {
    let (slot, mut value) = (slot(table, name), text.parse::<Value>()?);
    *value.decor_mut() = slot.as_value().map(|old| old.decor().clone()).unwrap_or_default();
    *slot = Item::Value(value);
    Ok(())
}

pub fn remove(table: &mut Item, name: &str) -> Result<()> {
    match (spelling(table, name), table.as_inline_table_mut()) {
        (Some(name), Some(inline)) => drop(inline.remove(&name)),
        (Some(name), None) => set(table, &name, REMOVED)?,
        (None, _) => {}
    }
    Ok(())
}

/// The table at `index` in a list of them. One that stands alone counts as a list of one.
pub fn nth(list: &mut Item, index: usize) -> Result<&mut Item> {
    if list.is_table_like() { Ok(list) } else { list.get_mut(index).context("a table is missing") }
}

/// Takes a table out of a list, with its comments.
pub fn remove_nth(list: &mut Item, index: usize) {
    match list {
        Item::ArrayOfTables(tables) => drop(tables.remove(index)),
        Item::Value(Value::Array(tables)) => drop(tables.remove(index)),
        _ => {}
    }
}

/// Adds an empty table to a list.
pub fn push_table(list: &mut Item) {
    match list {
        Item::ArrayOfTables(tables) => return tables.push(Table::new()),
        Item::Value(Value::Array(tables)) => return tables.push(InlineTable::new()),
        Item::Value(only) => *list = toml_edit::value(Array::from_iter([only.clone()])),
        Item::Table(only) => {
            only.set_dotted(false);
            *list = Item::ArrayOfTables(ArrayOfTables::from_iter([only.clone()]));
        }
        Item::None => *list = toml_edit::array(),
    }
    push_table(list);
}

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or_default()
}

/// Makes a list whose items mean `old` hold `new`, one to a line. An item that stays keeps its text and comments.
pub fn set_list(table: &mut Item, name: &str, old: &[String], new: &[String]) -> Result<()> {
    let slot = slot(table, name);
    let mut list = slot.as_array().cloned().unwrap_or_default();
    // What lies before each item, and after the last.
    let mut gaps: Vec<String> = list.iter().map(|item| raw(item.decor().prefix()).into()).collect();
    gaps.push(format!(
        "{}{}",
        raw(list.iter().last().and_then(|last| last.decor().suffix())),
        raw(Some(list.trailing()))
    ));
    // A gap's first line is a remark on the item before it.
    let gaps: Vec<(&str, &str)> =
        gaps.iter().map(|gap| gap.find('\n').map_or(("", ""), |end| gap.split_at(end))).collect();

    let mut places: HashMap<&String, VecDeque<usize>> = HashMap::new();
    old.iter().take(list.len()).enumerate().for_each(|(index, text)| places.entry(text).or_default().push_back(index));
    let (mut items, mut remark) = (vec![], gaps[0].0);
    for text in new {
        let place = places.get_mut(text).and_then(VecDeque::pop_front);
        let item = place.and_then(|index| list.get(index).cloned()).map_or_else(|| text.parse(), Ok)?;
        let above = place.map(|index| gaps[index].1).filter(|above| !above.is_empty()).unwrap_or("\n    ");
        items.push(item.decorated(format!("{remark}{above}"), ""));
        remark = place.map_or("", |index| gaps[index + 1].0);
    }
    let end = Some(gaps[list.len()].1).filter(|end| !end.is_empty()).unwrap_or("\n");
    list.clear();
    items.into_iter().for_each(|item| list.push_formatted(item));
    list.set_trailing_comma(true);
    list.set_trailing(format!("{remark}{end}"));
    *slot = Item::Value(list.into());
    Ok(())
}
