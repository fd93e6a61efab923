//! The state's own structures, with no play around them.

use pathema_protocol::Dice;

use super::{Id, Rows, Texts, Value};

#[test]
fn each_sort_of_value_comes_back_as_itself_and_as_no_other() {
    let last = Id::new(Id::SERIALS - 1, Id::SLOTS as usize - 1);
    let read = |value: Value| (value.is_number(), value.entity(), value.text_index());
    assert_eq!(read(Value::number(f64::MIN)), (true, None, None));
    assert_eq!(read(last.into()), (false, Some(last), None));
    assert_eq!(read(Value::text(u32::MAX)), (false, None, Some(u32::MAX)));
    assert_eq!([Value::NONE, Value::TRUE].map(read), [(false, None, None); 2]);
    assert_eq!([f64::INFINITY, -f64::NAN].map(Value::number), [Value::NONE; 2]);
    assert!(Id::new(1, 900) < Id::new(2, 0), "keys sort in cast order, whatever their slots");
}

#[test]
fn rows_agree_with_a_plain_list_as_they_grow_past_their_index_and_shrink() {
    let (mut rows, mut list, mut dice) = (Rows::new(2), Vec::new(), Dice::new(0, "rows", ""));
    for serial in 0..2000 {
        let row = [(); 2].map(|()| Value::number((dice.unit() * 9.0).floor()));
        assert_eq!(rows.position(&row).is_some(), list.contains(&row));
        match rows.position(&row) {
            Some(position) => {
                rows.remove(position);
                list.retain(|other| *other != row);
            }
            None if serial % 500 < 300 => {
                rows.push(serial, &row);
                list.push(row);
            }
            None => {}
        }
        assert!(rows.iter().eq(&list), "after {serial}");
    }
}

#[test]
fn a_sweep_frees_only_the_texts_that_are_neither_in_use_nor_in_the_play() {
    let mut texts = Texts::new(&["written".into()]);
    let [kept, dropped] = ["kept", "dropped"].map(|text| texts.intern(text).unwrap());
    texts.sweep(|visit| visit(kept));
    assert_eq!(texts.intern("kept"), Some(kept));
    assert_eq!(texts.intern("new"), Some(dropped), "its number is used again");
    assert_eq!([0, 1, 2].map(|number| texts.get(number)), ["written", "kept", "new"]);
}
