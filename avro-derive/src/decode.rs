//! Writes `impl Decode`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::model::{Body, Branch, Content, Field, Item, Record, Skipped, Symbol};

/// The time to optimise a function grows faster than its size, so wide records are read in parts.
const FIELDS_IN_A_FUNCTION: usize = 32;
/// A plain list of reads is quicker to optimise, and can be this long.
const MOST_FIELDS_IN_ORDER: usize = 128;

pub(crate) fn expand(item: &Item<'_>) -> TokenStream {
    let methods = match &item.body {
        Body::Record(record) => {
            let (checks, new, over) =
                (item.late_checks(), new_record(&quote!(Self), record), over_record(record));
            methods(&quote!(#checks #new), Some(&quote!(#checks #over)))
        }
        Body::Newtype(record) => newtype(record),
        Body::Fixed(..) => {
            methods(&quote!(__private::FixedBytes::decode(__source).map(Self)), None)
        }
        Body::Enum(_, symbols) => methods(&enumeration(symbols), None),
        Body::Union(branches) => union(branches, &item.late_checks()),
    };
    let heading = item.heading(&quote!(__avro::Decode<'__de>), true);
    quote!(#heading { #methods })
}

fn methods(decode: &TokenStream, decode_into: Option<&TokenStream>) -> TokenStream {
    let decode_into = decode_into.into_iter();
    quote! {
        #[inline]
        fn decode<__S: __avro::Source<'__de>>(__source: &mut __S) -> __avro::Result<Self> {
            #decode
        }

        #(
            #[inline]
            fn decode_into<__S: __avro::Source<'__de>>(&mut self, __source: &mut __S) -> __avro::Result<()> {
                #decode_into
            }
        )*
    }
}

fn branch_methods(decode: &TokenStream, decode_into: &TokenStream) -> TokenStream {
    let parameters = quote!(__source: &mut __S, __branch: ::core::primitive::u32);
    quote! {
        #[inline]
        fn decode_branch<__S: __avro::Source<'__de>>(#parameters) -> __avro::Result<Self> {
            #decode
        }

        #[inline]
        fn decode_branch_into<__S: __avro::Source<'__de>>(&mut self, #parameters) -> __avro::Result<()> {
            #decode_into
        }
    }
}

/// Each skipped field and its default, with these tokens around them.
fn skipped(
    record: &Record<'_>,
    before: &TokenStream,
    between: &TokenStream,
    after: &TokenStream,
) -> TokenStream {
    let each = |Skipped { member, value, .. }: &Skipped<'_>| quote!(#before #member #between #value #after);
    record.skipped.iter().map(each).collect()
}

fn initial_values(record: &Record<'_>) -> TokenStream {
    skipped(record, &quote!(), &quote!(:), &quote!(,))
}

fn resets(record: &Record<'_>) -> TokenStream {
    skipped(record, &quote!(self.), &quote!(=), &quote!(;))
}

fn rounds(reads: impl Iterator<Item = TokenStream>) -> TokenStream {
    let mut reads: Vec<_> = reads.collect();
    if reads.len() > FIELDS_IN_A_FUNCTION {
        let apart = |part: &[TokenStream]| quote!(__rounds.apart(|__rounds| { #(#part)* }););
        reads = reads.chunks(FIELDS_IN_A_FUNCTION).map(apart).collect();
    }
    quote! {
        let mut __rounds = __private::Rounds::begin(__source)?;
        loop {
            #(#reads)*
            if __rounds.is_done() { break }
        }
        __rounds.end()?;
    }
}

/// Slots would slow the direct source, so it has a way of its own.
fn new_record(path: &TokenStream, record: &Record<'_>) -> TokenStream {
    if record.fields.len() > MOST_FIELDS_IN_ORDER {
        return in_any_order(path, record);
    }
    let (direct, resolving) = (in_order(path, record), in_any_order(path, record));
    quote!(if __S::IS_DIRECT { #direct } else { #resolving })
}

fn slots(record: &Record<'_>) -> Vec<Ident> {
    (0..record.fields.len()).map(|index| format_ident!("__{index}")).collect()
}

/// Within one expression, each `?` would keep its temporaries, and take cubic time to optimise.
fn in_order(path: &TokenStream, record: &Record<'_>) -> TokenStream {
    let values = record.fields.iter().map(|Field { name, wire, .. }| {
        let adapter = wire.adapter();
        quote!(__private::decode_field::<#adapter, _, __S>(__source, &mut __record, #name)?)
    });
    let members = record.fields.iter().map(|field| &field.member);
    let (slots, skipped) = (slots(record), initial_values(record));
    quote! {
        let mut __record = __source.begin_record(__private::Order::Schema)?;
        #(let #slots = #values;)*
        __source.end_record(__record)?;
        ::core::result::Result::Ok(#path { #(#members: #slots,)* #skipped })
    }
}

fn in_any_order(path: &TokenStream, record: &Record<'_>) -> TokenStream {
    let slots = slots(record);
    let reads = record.fields.iter().zip(&slots).enumerate().map(|(index, (field, slot))| {
        let (adapter, name) = (field.wire.adapter(), &field.name);
        quote!(__rounds.fill::<#adapter, _>(&mut #slot, #index, #name);)
    });
    let members = record.fields.iter().map(|field| &field.member);
    let (rounds, skipped) = (rounds(reads), initial_values(record));
    quote! {
        #(let mut #slots = ::core::option::Option::None;)*
        #rounds
        ::core::result::Result::Ok(#path { #(#members: __private::filled(#slots),)* #skipped })
    }
}

fn over_record(record: &Record<'_>) -> TokenStream {
    let reads =
        record.fields.iter().enumerate().map(|(index, Field { member, name, wire, .. })| {
            let adapter = wire.adapter();
            quote!(__rounds.replace::<#adapter, _>(&mut self.#member, #index, #name);)
        });
    let (rounds, resets) = (rounds(reads), resets(record));
    quote!(#rounds #resets ::core::result::Result::Ok(()))
}

fn newtype(record: &Record<'_>) -> TokenStream {
    let (member, adapter) = (&record.fields[0].member, record.fields[0].wire.adapter());
    let adapter = quote!(<#adapter as __avro::adapter::DecodeAs<_>>);
    let (skipped, resets) = (initial_values(record), resets(record));
    let wrap = quote!(map(|__value| Self { #member: __value, #skipped }));
    let mut tokens = methods(
        &quote!(#adapter::decode(__source).#wrap),
        Some(&quote!(#resets #adapter::decode_into(&mut self.#member, __source))),
    );
    tokens.extend(branch_methods(
        &quote!(#adapter::decode_branch(__source, __branch).#wrap),
        &quote!(#resets #adapter::decode_branch_into(&mut self.#member, __source, __branch)),
    ));
    tokens
}

fn enumeration(symbols: &[Symbol<'_>]) -> TokenStream {
    let count = symbols.len() as u32;
    let (variants, indexes) = (symbols.iter().map(|symbol| symbol.ident), 0..count);
    quote! {
        match __source.symbol(#count)? {
            #(#indexes => ::core::result::Result::Ok(Self::#variants {}),)*
            _ => ::core::result::Result::Err(__private::no_such_index()),
        }
    }
}

fn union(branches: &[Branch<'_>], checks: &TokenStream) -> TokenStream {
    let (count, mut fresh, mut reusing) = (branches.len() as u32, Vec::new(), Vec::new());
    for (Branch { ident, content }, index) in branches.iter().zip(0_u32..) {
        let body = match content {
            Content::Record(record) => new_record(&quote!(Self::#ident), record),
            Content::Value(wire) => {
                let adapter = wire.adapter();
                let adapter = quote!(<#adapter as __avro::adapter::DecodeAs<_>>);
                reusing.push(quote!((#index, Self::#ident(__place)) => #adapter::decode_into(__place, __source),));
                quote!(#adapter::decode(__source).map(Self::#ident))
            }
        };
        fresh.push(quote!(#index => { #body }));
    }
    let index = quote!(#checks let __branch = __source.branch(#count)?;);
    let mut tokens = methods(
        &quote!(#index __avro::Decode::decode_branch(__source, __branch)),
        Some(&quote!(#index __avro::Decode::decode_branch_into(self, __source, __branch))),
    );
    tokens.extend(branch_methods(
        &quote!(match __branch { #(#fresh)* _ => ::core::result::Result::Err(__private::no_such_index()) }),
        &quote!(match (__branch, self) {
            #(#reusing)*
            (_, __place) => __avro::Decode::decode_branch(__source, __branch).map(|__value| *__place = __value),
        }),
    ));
    tokens
}
